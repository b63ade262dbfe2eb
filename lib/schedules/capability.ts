import type { Capability, CoreServices } from "../capability.ts";
import type { Notifier } from "../push/notifier.ts";
import { scheduleRoutes } from "./routes.ts";
import type { ScheduleRow } from "./rows.ts";
import { startScheduler } from "./scheduler.ts";

export function schedulesCapability({ database, settings, onError }: CoreServices, notifier: Notifier): Capability {
  const onFailedToStart = ({ id, userId, text }: ScheduleRow, why: string): void =>
    notifier.announce(userId, {
      headline: "A schedule could not start",
      path: "/schedules",
      tag: `schedule ${id}`,
      text: { title: text, detail: why },
    });
  return {
    // Whoever presses Run now sees a failure in the reply.
    routes: (agent) => scheduleRoutes({ database, agent, onError }),
    startInServer: (agent) => startScheduler({ database, agent, onError, onFailedToStart }, settings.auth.enabled).stop,
  };
}
