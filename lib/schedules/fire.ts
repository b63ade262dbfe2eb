// From a schedule that is due to a run, and from that run's end to an outcome.
// Every step is safe to repeat, and on any replica: a process may die between any two.
import { and, eq, gt, lte, sql } from "drizzle-orm";
import type { Agent } from "../agent/agent.ts";
import type { Database, Orm } from "../db/database.ts";
import { driverError, isOutage } from "../db/errors.ts";
import { beginInProject } from "../db/project-rows.ts";
import { loadRuns } from "../db/read-runs.ts";
import { runs } from "../db/schema/chats.ts";
import { firings, schedules } from "../db/schema/schedules.ts";
import { cronTimes } from "../protocol/cron.ts";
import { type ErrorCode, isRefusal, Refusal } from "../protocol/errors.ts";
import type { Ending } from "../protocol/receipt.ts";
import type { FiringOutcome } from "../protocol/schedules.ts";
import { failToStart } from "./fail-to-start.ts";
import { closeFiring, isOpen, lockChat, NEXT_TRY, openFiring } from "./firings.ts";
import { isFiringsRun, lockOwnSchedule, type ScheduleRow } from "./rows.ts";

export type Firer = {
  database: Database;
  agent: Agent;
  onError(doing: string, error: unknown): void;
  /** A firing has failed before its run could start, so no run tells of it. */
  onFailedToStart?(schedule: ScheduleRow, why: string): void;
};

/** These pass: another replica was first, the person has too many runs, or the server is stopping. */
const PASSING: ErrorCode[] = ["conflict", "rate-limited", "unavailable"];

function withScheduleLocked<T>(database: Database, id: string, work: (tx: Orm) => Promise<T>): Promise<T> {
  return database.transaction(async (tx) => {
    await tx.select({ id: schedules.id }).from(schedules).where(eq(schedules.id, id)).for("update");
    return work(tx);
  });
}

/** Refuses if the project is gone. */
function putInProject(database: Database, userId: string, chatId: string, projectId: string): Promise<void> {
  return database.transaction(async (tx) => {
    // `beginInProject` would make the chat of a firing again that has been dropped meanwhile.
    if (await lockChat(tx, chatId)) await beginInProject(tx, userId, chatId, projectId);
  });
}

/** The run's id is the firing's, and a chat takes no second run with one id. So it starts once, whoever tries. */
async function startRun(firer: Firer, schedule: ScheduleRow, id: string): Promise<void> {
  const { database, agent, onError } = firer;
  const { userId, text, timeZone, projectId } = schedule;
  try {
    if (projectId) await putInProject(database, userId, id, projectId);
    const message = { parts: [{ type: "text" as const, text }] };
    (await agent.chat(id, userId).prompt({ runId: id, existing: true, timeZone, message })).close();
  } catch (error) {
    if (isOutage(error) || PASSING.some((code) => isRefusal(error, code))) return;
    if (!isRefusal(error)) onError("starting a schedule's run", driverError(error));
    const why = isRefusal(error) ? error.message : "Saywhen could not start it. The server's log says why.";
    const hasFailed = await withScheduleLocked(database, schedule.id, (tx) => failToStart(tx, id, text, why));
    if (hasFailed) firer.onFailedToStart?.(schedule, why);
  }
}

/** One transaction moves the schedule's next time on, and makes the firing and its chat. */
export async function fireIfDue(firer: Firer, scheduleId: string): Promise<void> {
  const claimed = await firer.database.transaction(async (tx) => {
    // The database's clock, so that replicas whose clocks differ agree.
    const [due] = await tx
      .select({ schedule: schedules, now: sql`now()`.mapWith(schedules.nextAt) })
      .from(schedules)
      .where(and(eq(schedules.id, scheduleId), lte(schedules.nextAt, sql`now()`)))
      .for("update", { skipLocked: true });
    const id = due && (await openFiring(tx, due.schedule));
    if (!id) return undefined;
    const { schedule, now } = due;
    // Counting from now makes one firing of all that were missed.
    const [next] = schedule.cron ? cronTimes(schedule.cron, schedule.timeZone, Number(now), 1) : [];
    const nextAt = next === undefined ? null : new Date(next);
    await tx.update(schedules).set({ nextAt }).where(eq(schedules.id, scheduleId));
    return { schedule, id };
  });
  if (claimed) await startRun(firer, claimed.schedule, claimed.id);
}

const outcomeOf = (ending: Ending): FiringOutcome =>
  ending.reason === "budget" ? { status: "failed", reason: "budget", error: "Your budget ran out." } : ending;

/** Closes an open firing whose run has ended, or tries again to start one that has no run. */
export async function followUp(firer: Firer, scheduleId: string): Promise<void> {
  const { database } = firer;
  const [open] = await database.orm
    .select({ id: firings.id, schedule: schedules, runKey: runs.key })
    .from(firings)
    .innerJoin(schedules, eq(schedules.id, firings.scheduleId))
    .leftJoin(runs, isFiringsRun)
    .where(and(eq(firings.scheduleId, scheduleId), isOpen));
  if (!open) return;
  const { id, schedule, runKey } = open;
  if (runKey) {
    const ending = (await loadRuns(database, [runKey]))[0]?.run.end?.ending;
    if (ending) await withScheduleLocked(database, scheduleId, (tx) => closeFiring(tx, id, outcomeOf(ending)));
    return;
  }
  const taken = await database.orm
    .update(firings)
    .set({ retryAt: NEXT_TRY })
    .where(and(eq(firings.id, id), isOpen, lte(firings.retryAt, sql`now()`)))
    .returning({ id: firings.id });
  if (taken.length > 0) await startRun(firer, schedule, id);
}

/** Run now. It leaves the next time as it is, and works on a paused schedule too. */
export async function fireNow(firer: Firer, userId: string, scheduleId: string): Promise<void> {
  const { database } = firer;
  await database.transaction((tx) => lockOwnSchedule(tx, userId, scheduleId));
  await followUp(firer, scheduleId);
  const claimed = await database.transaction(async (tx) => {
    const schedule = await lockOwnSchedule(tx, userId, scheduleId);
    // A second press makes no second firing, even if the first has ended already.
    const justNow = and(eq(firings.scheduleId, scheduleId), gt(firings.firedAt, sql`now() - interval '2 seconds'`));
    if ((await tx.$count(firings, justNow)) > 0) return undefined;
    const id = await openFiring(tx, schedule);
    if (!id) throw new Refusal("conflict", "Its last run is still going, or waits for you. Answer or stop that first.");
    return { schedule, id };
  });
  if (claimed) await startRun(firer, claimed.schedule, claimed.id);
}
