import type { Capability, CoreServices } from "../capability.ts";
import type { Notifier } from "./notifier.ts";
import { pushRoutes } from "./routes.ts";

export const pushCapability = (services: CoreServices, notifier: Notifier): Capability => ({
  routes: () => pushRoutes(services),
  startInServer: notifier.start,
});
