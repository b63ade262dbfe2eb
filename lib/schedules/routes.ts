// None is mounted: only Saywhen's own server fires schedules.
import { noContent, type Route, route } from "../http/route.ts";
import { IdPath } from "../protocol/paths.ts";
import { NewSchedule, Schedule, ScheduleChanges, ScheduleList } from "../protocol/schedules.ts";
import { addSchedule, changeSchedule, deleteSchedule } from "./change-schedule.ts";
import { type Firer, fireNow } from "./fire.ts";
import { listSchedules, readSchedule } from "./rows.ts";

const replies = { 200: { description: "The schedule.", schema: Schedule } };

export function scheduleRoutes(firer: Firer): Route[] {
  const { database } = firer;
  const reply = async (userId: string, id: string): Promise<Response> =>
    Response.json(await readSchedule(database.orm, userId, id));
  return [
    route(
      "GET /api/schedules",
      { summary: "List your schedules", replies: { 200: { description: "Newest first.", schema: ScheduleList } } },
      async ({ user }) => Response.json({ schedules: await listSchedules(database.orm, user.id) }),
    ),
    route(
      "POST /api/schedules",
      { summary: "Schedule a message, which begins a new chat each time", body: NewSchedule, replies },
      async ({ user, body }) => reply(user.id, await addSchedule(database, user.id, body)),
    ),
    route(
      "GET /api/schedules/{id}",
      { summary: "Read a schedule, with its last firings", params: IdPath, replies },
      ({ user, params }) => reply(user.id, params.id),
    ),
    route(
      "PATCH /api/schedules/{id}",
      { summary: "Change, pause or resume a schedule", params: IdPath, body: ScheduleChanges, replies },
      async ({ user, params, body }) => {
        await changeSchedule(database, user.id, params.id, body);
        return reply(user.id, params.id);
      },
    ),
    route(
      "DELETE /api/schedules/{id}",
      { summary: "Delete a schedule. Its chats stay", params: IdPath, replies: { 204: { description: "Done." } } },
      async ({ user, params }) => {
        await deleteSchedule(database, user.id, params.id);
        return noContent();
      },
    ),
    route(
      "POST /api/schedules/{id}/run",
      { summary: "Fire a schedule now, unless it has in the last two seconds", params: IdPath, replies },
      async ({ user, params }) => {
        await fireNow(firer, user.id, params.id);
        return reply(user.id, params.id);
      },
    ),
  ];
}
