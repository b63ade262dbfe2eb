import type { Capability, CoreServices } from "../capability.ts";
import { projectRoutes } from "./routes.ts";
import { tellOfProject } from "./tell-of-project.ts";

export const projectsCapability = ({ database }: CoreServices): Capability => ({
  routes: () => projectRoutes(database),
  extensions: () => [tellOfProject(database.orm)],
});
