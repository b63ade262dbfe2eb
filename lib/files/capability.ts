import type { Capability, CoreServices } from "../capability.ts";
import { branchFileRoutes } from "./branch-routes.ts";
import { explainFiles } from "./explain-files.ts";
import { fileRoutes } from "./routes.ts";
import { tellOfEdits } from "./tell-of-edits.ts";

export const filesCapability = ({ chats }: CoreServices): Capability => ({
  routes: (agent) => [...fileRoutes(chats), ...branchFileRoutes(agent)],
  extensions: ({ hasOwnSystemText }) => (hasOwnSystemText ? [tellOfEdits] : [tellOfEdits, explainFiles]),
});
