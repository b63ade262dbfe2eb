import type { McpControl } from "../protocol/mcp.ts";
import { BUILT_IN_NAMES, type BuiltInName, type BuiltInSettings, loadBuiltIns } from "./built-in/catalog.ts";
import { type McpOptions, openMcp } from "./mcp/open-mcp.ts";
import type { Tool, ToolRequest, ToolSource } from "./tool.ts";

/** What is offered beside the tools of MCP servers. */
export type Offer = {
  /** A program's own tools. One that has a built-in tool's name replaces it. */
  tools?: Tool[];
  /** The default is all of them. */
  builtIns?: readonly BuiltInName[];
};

export type ToolboxOptions = McpOptions & Offer & { settings: BuiltInSettings };

export type Toolbox = ToolSource & {
  /** Other tools, beside the same MCP servers. */
  offering(offer: Offer): ToolSource;
  mcp: McpControl;
  close(): Promise<void>;
};

export function openToolbox(options: ToolboxOptions): Toolbox {
  const mcp = openMcp(options);

  function offering({ tools: ownTools = [], builtIns = BUILT_IN_NAMES }: Offer): ToolSource {
    const localNames = new Set([...BUILT_IN_NAMES, ...ownTools.map(({ name }) => name)]);
    const offers = new WeakMap<Tool[], Map<string, Promise<Tool[]>>>();

    async function assemble(mcpTools: Tool[], request: ToolRequest): Promise<Tool[]> {
      const builtIn = await loadBuiltIns(builtIns, request, options.settings);
      return [...new Map([...builtIn, ...mcpTools, ...ownTools].map((tool) => [tool.name, tool])).values()];
    }

    return {
      async list(request) {
        const needed = request.needed?.filter((name) => !localNames.has(name));
        const mcpTools = await mcp.tools({ ...request, needed });
        const byAudience = offers.get(mcpTools) ?? new Map<string, Promise<Tool[]>>();
        const audience = `${request.admin} ${request.demo}`;
        const offer = byAudience.get(audience) ?? assemble(mcpTools, request);
        offers.set(mcpTools, byAudience.set(audience, offer));
        return offer;
      },
      isReplaced: async (tool, revision) => !localNames.has(tool) && mcp.isReplaced(tool, revision),
    };
  }

  return { ...offering(options), offering, mcp: mcp.control, close: mcp.close };
}
