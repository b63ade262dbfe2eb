import type { Capability, CoreServices } from "../capability.ts";
import { removeAbandonedFolders } from "./engine-process.ts";
import { endIdleEngines } from "./engines.ts";
import { tableRoutes } from "./routes.ts";

export const tablesCapability = ({ database }: CoreServices): Capability => ({
  routes: () => tableRoutes(database),
  tools: { run_sql: { load: async () => (await import("./run-sql.ts")).runSql() } },
  start() {
    void removeAbandonedFolders();
    return endIdleEngines;
  },
});
