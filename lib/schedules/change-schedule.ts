// Making, changing and deleting a schedule.
import { randomUUID } from "node:crypto";
import { and, eq, gte, sql } from "drizzle-orm";
import { cleanOptions } from "../db/chat-rows.ts";
import type { Database, Orm } from "../db/database.ts";
import { optionsOfProject } from "../db/project-rows.ts";
import { firings, schedules } from "../db/schema/schedules.ts";
import { withChanges } from "../protocol/chat-options.ts";
import { cronTimes } from "../protocol/cron.ts";
import { messageOf, Refusal } from "../protocol/errors.ts";
import { MOST_SCHEDULES } from "../protocol/schedule-limits.ts";
import type { NewSchedule, ScheduleChanges, ScheduleOptions } from "../protocol/schedules.ts";
import { cleanText } from "../util/text.ts";
import { dropIfNotStarted } from "./firings.ts";
import { lockOwnSchedule, type ScheduleRow } from "./rows.ts";

const wrong = (field: string, message: string): Refusal => new Refusal("malformed", message, { facts: { field } });

/** A request takes a while, and clocks differ. A time that is no older than this means "now". */
const JUST_NOW_MS = 30_000;

/** Refuses times that will never come. */
function firstTime({ cron, at, timeZone }: ScheduleRow): Date {
  if (at) {
    if (at.getTime() > Date.now() - JUST_NOW_MS) return at;
    const advice = at.getFullYear() < 1971 ? '"at" is in milliseconds, not seconds.' : "Choose a later one.";
    throw wrong("at", `The time ${at.toISOString()} has passed. ${advice}`);
  }
  if (cron === null) throw wrong("cron", 'Say when it runs: "cron" to repeat, or "at" for once.');
  let next: number | undefined;
  try {
    [next] = cronTimes(cron, timeZone, Date.now(), 1);
  } catch (error) {
    throw wrong("cron", messageOf(error));
  }
  if (next === undefined) throw wrong("cron", "The cron line names a day that never comes.");
  return new Date(next);
}

function timesWith(row: ScheduleRow, { cron, at, timeZone }: ScheduleChanges): ScheduleRow {
  const hasCron = typeof cron === "string";
  const hasAt = typeof at === "number";
  if (hasCron && hasAt) throw wrong("at", 'A schedule has "cron" to repeat or "at" for once, and not both.');
  return {
    ...row,
    cron: hasCron ? cron.trim() : hasAt || cron === null ? null : row.cron,
    at: hasAt ? new Date(at) : hasCron || at === null ? null : row.at,
    timeZone: timeZone ?? row.timeZone,
  };
}

function optionsWith(
  options: ScheduleOptions,
  { provider, model, allowedTools, maxCost }: ScheduleChanges,
): ScheduleOptions {
  // A model's name means nothing without its provider, so the two change together.
  const choice =
    provider === undefined && model === undefined ? {} : { provider: provider ?? null, model: model ?? null };
  return withChanges(options, cleanOptions({ ...choice, allowedTools, maxCost }));
}

/** A single time that came during the pause is made up for. An imported one may have fired where it came from. */
function timeAfterPause(row: ScheduleRow, hasFired: boolean): Date | null {
  if (!row.at || row.pausedBy === "import") return firstTime(row);
  return hasFired ? null : row.at;
}

/** `hasFired`: at or after its single time. */
function changed(before: ScheduleRow, changes: ScheduleChanges, hasFired = false): ScheduleRow {
  const { text = before.text, projectId = before.projectId, paused = before.pausedBy !== null } = changes;
  const row = timesWith(before, changes);
  const hasNewTimes =
    row.cron !== before.cron ||
    row.at?.getTime() !== before.at?.getTime() ||
    (row.cron !== null && row.timeZone !== before.timeZone);
  const resumes = !paused && before.pausedBy !== null;
  // Any other change leaves the next time alone, so that a firing which is due is not lost.
  let { nextAt } = before;
  if (hasNewTimes || !(row.cron ?? row.at)) nextAt = firstTime(row);
  else if (resumes) nextAt = timeAfterPause(row, hasFired);
  return {
    ...row,
    text: cleanText(text),
    projectId,
    options: optionsWith(before.options, changes),
    nextAt: paused ? null : nextAt,
    pausedBy: paused ? (before.pausedBy ?? "person") : null,
    failures: resumes ? 0 : before.failures,
  };
}

/** How many more there may be. Until the transaction ends, no replica adds another schedule of this person's. */
export async function roomForSchedules(tx: Orm, userId: string): Promise<number> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtext(${`saywhen schedules ${userId}`}))`);
  return MOST_SCHEDULES - (await tx.$count(schedules, eq(schedules.userId, userId)));
}

/** Gives its id. */
export function addSchedule(database: Database, userId: string, body: NewSchedule): Promise<string> {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  const unset = { cron: null, at: null, projectId: null, nextAt: null, pausedBy: null, options: {}, failures: 0 };
  const row = changed({ ...unset, id: randomUUID(), userId, text: "", timeZone, createdAt: new Date() }, body);
  return database.transaction(async (tx) => {
    if (row.projectId) await optionsOfProject(tx, userId, row.projectId);
    if ((await roomForSchedules(tx, userId)) <= 0) {
      throw new Refusal("conflict", `You have ${MOST_SCHEDULES} schedules, which is the limit. Delete one first.`);
    }
    await tx.insert(schedules).values(row);
    return row.id;
  });
}

export function changeSchedule(
  database: Database,
  userId: string,
  id: string,
  changes: ScheduleChanges,
): Promise<void> {
  return database.transaction(async (tx) => {
    const before = await lockOwnSchedule(tx, userId, id);
    if (changes.projectId) await optionsOfProject(tx, userId, changes.projectId);
    const sinceItsTime = before.at && and(eq(firings.scheduleId, id), gte(firings.firedAt, before.at));
    const hasFired = Boolean(sinceItsTime && (await tx.$count(firings, sinceItsTime)));
    await tx
      .update(schedules)
      .set(changed(before, changes, hasFired))
      .where(eq(schedules.id, id));
    if (changes.paused) await dropIfNotStarted(tx, id);
  });
}

/** Its chats stay, and a run that has begun goes on. */
export function deleteSchedule(database: Database, userId: string, id: string): Promise<void> {
  return database.transaction(async (tx) => {
    await lockOwnSchedule(tx, userId, id);
    await dropIfNotStarted(tx, id);
    await tx.delete(schedules).where(eq(schedules.id, id));
  });
}
