import type { Capability, CoreServices } from "../capability.ts";
import { chatExtensions } from "./extensions/chat-extensions.ts";
import { chatRoutes } from "./routes.ts";

export const chatsCapability = ({ chats, database }: CoreServices): Capability => ({
  routes: (agent) => chatRoutes(chats, agent),
  extensions: (agent) => chatExtensions(database, agent),
});
