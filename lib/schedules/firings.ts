// A firing's life in the database. It is opened together with its empty chat, and closed with its outcome.
// A firing is opened and closed in a transaction that has locked the schedule's row.
import { randomUUID } from "node:crypto";
import { and, desc, eq, isNull, notInArray, type SQL, sql } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { chats, runs } from "../db/schema/chats.ts";
import { firings, schedules } from "../db/schema/schedules.ts";
import { FAILURES_TO_PAUSE, FIRINGS_KEPT } from "../protocol/schedule-limits.ts";
import type { FiringOutcome } from "../protocol/schedules.ts";
import type { ScheduleRow } from "./rows.ts";

/** The time that a replica has to start a firing's run, before any may try. */
export const NEXT_TRY: SQL = sql`now() + interval '5 seconds'`;

export const isOpen = isNull(firings.outcome);

/** Gives its id, or `undefined` if the last firing is still open. */
export async function openFiring(tx: Orm, schedule: ScheduleRow): Promise<string | undefined> {
  const { id: scheduleId, userId, options } = schedule;
  const id = randomUUID();
  const made = await tx.insert(firings).values({ id, scheduleId, retryAt: NEXT_TRY }).onConflictDoNothing().returning();
  if (made.length === 0) return undefined;
  const its = eq(firings.scheduleId, scheduleId);
  const kept = tx
    .select({ id: firings.id })
    .from(firings)
    .where(its)
    .orderBy(desc(firings.firedAt))
    .limit(FIRINGS_KEPT);
  await tx.delete(firings).where(and(its, notInArray(firings.id, kept)));
  await tx.insert(chats).values({ id, userId, title: "", options });
  return id;
}

/** Does nothing if it is closed already, so each outcome counts once. */
export async function closeFiring(tx: Orm, id: string, outcome: FiringOutcome): Promise<void> {
  const [firing] = await tx
    .update(firings)
    .set({ outcome })
    .where(and(eq(firings.id, id), isOpen))
    .returning();
  if (!firing || outcome.status === "cancelled") return;
  const its = eq(schedules.id, firing.scheduleId);
  await tx
    .update(schedules)
    .set({ failures: outcome.status === "failed" ? sql`failures + 1` : 0 })
    .where(its);
  await tx
    .update(schedules)
    .set({ pausedBy: "failures", nextAt: null })
    .where(and(its, sql`failures >= ${FAILURES_TO_PAUSE} and next_at is not null`));
}

/** A run begins by writing its chat's row, so none begins while that is locked. `undefined` if there is no such chat. */
export const lockChat = async (tx: Orm, id: string): Promise<{ headKey: string | null } | undefined> =>
  (await tx.select({ headKey: chats.headKey }).from(chats).where(eq(chats.id, id)).for("update"))[0];

export const hasRun = async (tx: Orm, id: string): Promise<boolean> =>
  (await tx.$count(runs, and(eq(runs.chatId, id), eq(runs.id, id)))) > 0;

/** True if there was a firing without a run. Its empty chat goes too, so that no replica can start one later. */
export async function dropIfNotStarted(tx: Orm, scheduleId: string): Promise<boolean> {
  const [open] = await tx
    .select({ id: firings.id })
    .from(firings)
    .where(and(eq(firings.scheduleId, scheduleId), isOpen));
  if (!open || !(await lockChat(tx, open.id)) || (await hasRun(tx, open.id))) return false;
  await tx.delete(chats).where(and(eq(chats.id, open.id), isNull(chats.headKey)));
  await tx.delete(firings).where(eq(firings.id, open.id));
  return true;
}
