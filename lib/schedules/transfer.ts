// Schedules in an export of everything, and back from one. Past firings stay behind; their chats travel as any do.
import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { z } from "zod";
import { markFor, providerHere } from "../chats/export/provider-marks.ts";
import type { LeaveOut } from "../chats/import/imported-chat.ts";
import { cleanOptions } from "../db/chat-rows.ts";
import type { Database, Orm } from "../db/database.ts";
import { findImportedProject } from "../db/project-rows.ts";
import { schedules } from "../db/schema/schedules.ts";
import { cronTimes } from "../protocol/cron.ts";
import type { ProviderAddress } from "../protocol/providers.ts";
import { MOST_SCHEDULES } from "../protocol/schedule-limits.ts";
import { SchedulePlan } from "../protocol/schedules.ts";
import { cleanText } from "../util/text.ts";
import { roomForSchedules } from "./change-schedule.ts";
import { planOf } from "./rows.ts";

type Owner = { database: Database; userId: string; providers: ProviderAddress[] };

const ExportedSchedule = SchedulePlan.extend({
  providerMark: z
    .string()
    .regex(/^\w{1,64}$/)
    .optional(),
});
type ExportedSchedule = z.infer<typeof ExportedSchedule>;

const LEFT_OUT = {
  unreadable: "Schedules that could not be read",
  tooMany: `Schedules beyond your limit of ${MOST_SCHEDULES}`,
  allowedTools: "Schedules' permissions to run a tool without asking; it will ask again",
  provider: "Providers of schedules that are not connected here; choose another model for those",
};

const plansOf = async (orm: Orm, userId: string): Promise<SchedulePlan[]> =>
  (await orm.select().from(schedules).where(eq(schedules.userId, userId)).orderBy(schedules.createdAt)).map(planOf);

/** `undefined` if there are none. */
export async function exportSchedules({ database, userId, providers }: Owner): Promise<ExportedSchedule[] | undefined> {
  const plans = await plansOf(database.orm, userId);
  return plans.length > 0 ? plans.map((plan) => ({ ...plan, providerMark: markFor(plan, providers) })) : undefined;
}

function readExported(item: unknown): ExportedSchedule | undefined {
  try {
    const plan = ExportedSchedule.parse(item);
    if (plan.cron !== undefined) cronTimes(plan.cron, plan.timeZone, Date.now(), 1);
    return (plan.cron === undefined) === (plan.at === undefined) ? undefined : plan;
  } catch {
    return undefined;
  }
}

const likenessOf = ({ text, cron, at, timeZone }: SchedulePlan): string => JSON.stringify([text, cron, at, timeZone]);

/**
 * Gives the number that it added: not those that the person has already. They come paused and with no tool allowed,
 * because anyone can write such a file, and the server that it came from may still be firing them.
 */
export function importSchedules(
  { database, userId, providers }: Owner,
  exported: unknown,
  leaveOut: LeaveOut,
): Promise<number> {
  return database.transaction(async (tx) => {
    const room = await roomForSchedules(tx, userId);
    const known = new Set((await plansOf(tx, userId)).map(likenessOf));
    let added = 0;
    for (const item of [exported].flat()) {
      const plan = readExported(item);
      if (!plan) leaveOut(LEFT_OUT.unreadable);
      if (!plan || known.has(likenessOf(plan))) continue;
      if (added >= room) {
        leaveOut(LEFT_OUT.tooMany);
        continue;
      }
      const { text, cron, at, timeZone, projectId, model, maxCost, allowedTools = [] } = plan;
      const { provider, isAbsent } = providerHere(plan.provider, plan.providerMark, providers);
      if (isAbsent) leaveOut(LEFT_OUT.provider);
      for (const _ of allowedTools) leaveOut(LEFT_OUT.allowedTools);
      await tx.insert(schedules).values({
        id: randomUUID(),
        userId,
        text: cleanText(text),
        cron,
        at: at === undefined ? null : new Date(at),
        timeZone,
        projectId: projectId && ((await findImportedProject(tx, userId, projectId)) ?? projectId),
        options: cleanOptions({ provider, model, maxCost }),
        pausedBy: "import",
      });
      added++;
    }
    return added;
  });
}
