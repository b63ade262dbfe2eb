// Reading schedules, and what has become of their firings.
import { and, desc, eq, type SQL } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { chats, runs } from "../db/schema/chats.ts";
import { firings, schedules } from "../db/schema/schedules.ts";
import { Refusal } from "../protocol/errors.ts";
import type { Schedule, SchedulePlan } from "../protocol/schedules.ts";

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

type Progress = Pick<Schedule, "paused" | "pausedBy" | "next" | "firings">;

/** In one statement: with two, a time that had just come could be gone from `next` and not yet among the firings. */
async function progressBySchedule(orm: Orm, which: SQL | undefined): Promise<Map<string, Progress>> {
  const { id, nextAt, pausedBy } = schedules;
  const rows = await orm
    .select({ id, nextAt, pausedBy, firing: firings, chatId: chats.id, runStatus: runs.status })
    .from(schedules)
    .leftJoin(firings, eq(firings.scheduleId, schedules.id))
    .leftJoin(chats, and(eq(chats.id, firings.id), eq(chats.userId, schedules.userId)))
    .leftJoin(runs, isFiringsRun)
    .where(which)
    .orderBy(desc(firings.firedAt));
  const found = new Map<string, Progress>();
  for (const { id, nextAt, pausedBy, firing, chatId, runStatus } of rows) {
    const progress = found.get(id) ?? {
      paused: pausedBy !== null,
      pausedBy: pausedBy ?? undefined,
      next: nextAt?.getTime(),
      firings: [],
    };
    found.set(id, progress);
    if (!firing) continue;
    const outcome = firing.outcome ?? { status: runStatus ?? (chatId ? "starting" : "cancelled") };
    const chat = { chatId: firing.id, ...(!chatId && { chatDeleted: true }) };
    progress.firings.push({ ...chat, at: firing.firedAt.getTime(), ...outcome });
  }
  return found;
}

async function schedulesWhere(orm: Orm, which: SQL | undefined): Promise<Schedule[]> {
  const rows = await orm.select().from(schedules).where(which).orderBy(desc(schedules.createdAt), schedules.id);
  const progress = await progressBySchedule(orm, which);
  return rows.flatMap((row) => {
    const its = progress.get(row.id);
    return its ? { ...planOf(row), ...its } : [];
  });
}

/** Newest first. */
export const listSchedules = (orm: Orm, userId: string): Promise<Schedule[]> =>
  schedulesWhere(orm, eq(schedules.userId, userId));

export async function readSchedule(orm: Orm, userId: string, id: string): Promise<Schedule> {
  const [schedule] = await schedulesWhere(orm, isOwn(userId, id));
  if (!schedule) throw noSuchSchedule();
  return schedule;
}
