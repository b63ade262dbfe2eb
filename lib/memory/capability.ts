import type { Capability, CoreServices } from "../capability.ts";
import { MEMORY_TOOLS } from "../protocol/memory-limits.ts";
import type { BuiltIn } from "../tools/built-in/catalog.ts";
import { memoryRoutes } from "./routes.ts";
import { memoryStore } from "./store.ts";
import { honourSwitches } from "./switches.ts";
import { tellMemories } from "./tell-memories.ts";
import { undoMemories } from "./undo.ts";
import { watchFiles } from "./watch-files.ts";

export function memoryCapability(services: CoreServices): Capability {
  const { database, accounts } = services;
  const store = memoryStore(database, accounts.cache);
  const builtIn: BuiltIn = { load: async () => (await import("./tools.ts")).memoryTools(services, store) };
  return {
    routes: () => memoryRoutes(store),
    tools: Object.fromEntries(MEMORY_TOOLS.map((name) => [name, builtIn])),
    extensions({ hasBuiltIn }) {
      const tools = MEMORY_TOOLS.filter(hasBuiltIn);
      if (tools.length === 0) return [];
      return [honourSwitches(services, tools), tellMemories(store), undoMemories(store), watchFiles(database.orm)];
    },
  };
}
