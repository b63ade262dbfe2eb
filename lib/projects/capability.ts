import type { Capability, CoreServices } from "../capability.ts";
import { type Chore, startChore } from "../chats/chore.ts";
import { driverError, isOutage } from "../db/errors.ts";
import { indexSome } from "./index/index-some.ts";
import { projectRoutes } from "./routes.ts";
import { tellOfProject } from "./tell-of-project.ts";

/** How soon work is found that nothing here has asked for: what a crash or another replica left behind. */
const INDEX_PAUSE_MS = 5000;
/** While a folder is being uploaded, its files gather for this long, and are then indexed together. */
const GATHERING_MS = 200;

export function projectsCapability({ database, onError }: CoreServices): Capability {
  let indexing: Chore | undefined;
  const wakeIndexer = (): void => indexing?.wake();
  return {
    routes: () => projectRoutes(database, wakeIndexer),
    tools: {
      search_files: { load: async () => (await import("./search/search-files.ts")).searchFiles(database) },
    },
    extensions: () => [tellOfProject(database.orm)],
    start() {
      const stopping = new AbortController();
      indexing = startChore(
        INDEX_PAUSE_MS,
        () => indexSome(database, stopping.signal),
        (error) => isOutage(error) || onError("indexing a project's files", driverError(error)),
        GATHERING_MS,
      );
      return async () => {
        stopping.abort();
        await indexing?.stop();
      };
    },
  };
}
