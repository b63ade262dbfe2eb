// Reading schedules, and what has become of their firings.
import { and, desc, eq, type SQL } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { chats, runs } from "../db/schema/chats.ts";
import { firings, schedules } from "../db/schema/schedules.ts";
import { Refusal } from "../protocol/errors.ts";
import type { Firing, Schedule, SchedulePlan } from "../protocol/schedules.ts";

export type ScheduleRow = typeof schedules.$inferSelect;

const noSuchSchedule = (): Refusal => new Refusal("not-found", "There is no such schedule. It may have been deleted.");

const isOwn = (userId: string, id: string): SQL | undefined => and(eq(schedules.userId, userId), eq(schedules.id, id));

/** Joins a firing to its run. */
export const isFiringsRun = and(eq(runs.chatId, firings.id), eq(runs.id, firings.id));

/** Whatever changes a schedule or its firings holds this lock first. */
export async function lockOwnSchedule(tx: Orm, userId: string, id: string): Promise<ScheduleRow> {
  const [row] = await tx.select().from(schedules).where(isOwn(userId, id)).for("update");
  if (!row) throw noSuchSchedule();
  return row;
}

export const planOf = ({ id, text, cron, at, timeZone, projectId, options }: ScheduleRow): SchedulePlan => ({
  id,
  text,
  cron: cron ?? undefined,
  at: at?.getTime(),
  timeZone,
  projectId: projectId ?? undefined,
  ...options,
});

async function firingsBySchedule(orm: Orm, which: SQL | undefined): Promise<Map<string, Firing[]>> {
  const rows = await orm
    .select({ firing: firings, chatId: chats.id, runStatus: runs.status })
    .from(firings)
    .innerJoin(schedules, eq(schedules.id, firings.scheduleId))
    .leftJoin(chats, and(eq(chats.id, firings.id), eq(chats.userId, schedules.userId)))
    .leftJoin(runs, isFiringsRun)
    .where(which)
    .orderBy(desc(firings.firedAt));
  const found = new Map<string, Firing[]>();
  for (const { firing, chatId, runStatus } of rows) {
    const outcome = firing.outcome ?? { status: runStatus ?? (chatId ? "starting" : "cancelled") };
    const chat = { chatId: firing.id, ...(!chatId && { chatDeleted: true }) };
    const earlier = found.get(firing.scheduleId) ?? [];
    found.set(firing.scheduleId, [...earlier, { ...chat, at: firing.firedAt.getTime(), ...outcome }]);
  }
  return found;
}

async function schedulesWhere(orm: Orm, which: SQL | undefined): Promise<Schedule[]> {
  const fired = await firingsBySchedule(orm, which);
  const rows = await orm.select().from(schedules).where(which).orderBy(desc(schedules.createdAt), schedules.id);
  return rows.map((row) => ({
    ...planOf(row),
    paused: row.pausedBy !== null,
    pausedBy: row.pausedBy ?? undefined,
    next: row.nextAt?.getTime(),
    firings: fired.get(row.id) ?? [],
  }));
}

/** Newest first. */
export const listSchedules = (orm: Orm, userId: string): Promise<Schedule[]> =>
  schedulesWhere(orm, eq(schedules.userId, userId));

export async function readSchedule(orm: Orm, userId: string, id: string): Promise<Schedule> {
  const [schedule] = await schedulesWhere(orm, isOwn(userId, id));
  if (!schedule) throw noSuchSchedule();
  return schedule;
}
