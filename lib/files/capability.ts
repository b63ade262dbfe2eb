import type { Capability, CoreServices } from "../capability.ts";
import { branchFileRoutes } from "./branch-routes.ts";
import { fileRoutes } from "./routes.ts";
import { tellOfEdits } from "./tell-of-edits.ts";

export const filesCapability = ({ chats }: CoreServices): Capability => ({
  routes: (agent) => [...fileRoutes(chats), ...branchFileRoutes(agent)],
  extensions: () => [tellOfEdits],
});
