import type { Extension } from "../agent/extension.ts";
import type { Capability, CoreServices } from "../capability.ts";
import { findingsIn } from "../log/sources.ts";
import type { Tool } from "../tools/tool.ts";
import { chosenEngine } from "./chosen-engine.ts";
import { searchRoutes } from "./routes.ts";

/** Approval guards against a model that writes the chat's secrets into an address. It wrote nothing into these. */
const readFoundPagesUnasked: Extension = {
  beforeCall({ earlier, run }, { tool, input }, verdict) {
    if (!("readsAddress" in tool)) return verdict;
    const found = findingsIn(run ? [...earlier, run] : earlier);
    return found.some(({ url, isSearchResult }) => isSearchResult && url === input.url) ? "run" : verdict;
  },
};

export function webSearchCapability(services: CoreServices): Capability {
  const engine = chosenEngine(services);
  // A program's own tool may have the same name, and needs no engine.
  let ours: Tool | undefined;
  const offerOnceSet: Extension = {
    async beforeStep(_, offer) {
      const tools = offer.tools.filter((tool) => tool !== ours);
      return tools.length === offer.tools.length || (await engine.isSet()) ? offer : { ...offer, tools };
    },
  };
  async function load(): Promise<Tool> {
    const { webSearchTool } = await import("./web-search-tool.ts");
    ours ??= webSearchTool(engine);
    return ours;
  }
  return {
    routes: () => searchRoutes(engine),
    tools: { web_search: { load } },
    extensions: () => [offerOnceSet, readFoundPagesUnasked],
    start() {
      services.accounts.cache.onDrop(engine.forget);
      const starting = Promise.all([engine.isSet(), engine.reseal()]).then(
        () => {},
        (error: unknown) => services.onError("reading the search engine's settings", error),
      );
      return () => starting;
    },
  };
}
