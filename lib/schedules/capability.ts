import type { Capability, CoreServices } from "../capability.ts";
import { scheduleRoutes } from "./routes.ts";
import { startScheduler } from "./scheduler.ts";

export const schedulesCapability = ({ database, settings, onError }: CoreServices): Capability => ({
  routes: (agent) => scheduleRoutes({ database, agent, onError }),
  startInServer: (agent) => startScheduler({ database, agent, onError }, settings.auth.enabled).stop,
});
