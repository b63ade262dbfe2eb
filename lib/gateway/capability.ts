// `/v1`: the connected models for any OpenAI client, under the same rights and budgets as a chat.
import type { Capability, CoreServices } from "../capability.ts";
import { gatewayRoutes } from "./routes.ts";

export const gatewayCapability = (services: CoreServices): Capability => ({
  routes: () => gatewayRoutes(services),
});
