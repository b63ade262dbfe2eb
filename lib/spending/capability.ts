import type { Capability, CoreServices } from "../capability.ts";
import { adminRoutes } from "./admin-routes.ts";
import { usageRoutes } from "./usage-routes.ts";

export const spendingCapability = (services: CoreServices): Capability => ({
  routes: () => [...usageRoutes(services), ...adminRoutes(services)],
});
