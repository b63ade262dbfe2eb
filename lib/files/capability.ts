import type { Capability, CoreServices } from "../capability.ts";
import { fileRoutes } from "./routes.ts";

export const filesCapability = ({ chats }: CoreServices): Capability => ({ routes: () => fileRoutes(chats) });
