import type { Capability, CoreServices } from "../capability.ts";
import { providerRoutes } from "./provider-routes.ts";
import { accountRoutes } from "./routes.ts";

export const accountsCapability = ({ accounts, models, meter }: CoreServices): Capability => ({
  routes: (agent) => [...accountRoutes(accounts, agent), ...providerRoutes(accounts, models, meter)],
});
