import { z } from "zod";
import { ChatOptions, OptionChanges } from "./chat-options.ts";
import { Id, Moment } from "./ids.ts";
import { RunStatus } from "./receipt-schemas.ts";
import { TimeZone } from "./requests.ts";
import { FIRINGS_KEPT, LONGEST_SCHEDULE_TEXT } from "./schedule-limits.ts";

const OPTIONS = { provider: true, model: true, allowedTools: true, maxCost: true } as const;

/** What a firing's chat begins with, on top of its project's options. */
export const ScheduleOptions = ChatOptions.pick(OPTIONS).partial();
export type ScheduleOptions = z.infer<typeof ScheduleOptions>;

const Text = z
  .string()
  .max(LONGEST_SCHEDULE_TEXT)
  .regex(/[^\s\0]/, "expected some text")
  .describe("The message with which each chat begins.");
const Cron = z.string().max(200).describe("Minute, hour, day of the month, month and day of the week.");
const At = Moment.describe("For a schedule that fires once: milliseconds since 1970.");

/** A field that is absent stays as it is, and `null` clears one. Setting `cron` clears `at`, and the reverse. */
export const ScheduleChanges = z.strictObject({
  text: Text.optional(),
  cron: Cron.nullish(),
  at: At.nullish(),
  timeZone: TimeZone.min(1).optional().describe("In which `cron` is read. The default is the server's."),
  projectId: Id.nullish(),
  ...OptionChanges.pick(OPTIONS).shape,
  paused: z.boolean().optional(),
});
export type ScheduleChanges = z.infer<typeof ScheduleChanges>;

export const NewSchedule = ScheduleChanges.extend({ text: Text });
export type NewSchedule = z.infer<typeof NewSchedule>;

export const PausedBy = z.enum(["person", "failures", "import", "suspension"]);
export type PausedBy = z.infer<typeof PausedBy>;

export const Firing = z.object({
  chatId: Id,
  chatDeleted: z.boolean().optional(),
  at: Moment,
  status: z.enum(["starting", ...RunStatus.options]),
  reason: z.string().optional().describe("As in its run's receipt."),
  error: z.string().optional().describe("Why it failed."),
});
export type Firing = z.infer<typeof Firing>;

export type FiringOutcome = Pick<Firing, "status" | "reason" | "error">;

/** What a person has chosen. */
export const SchedulePlan = z.object({
  id: Id,
  text: Text,
  cron: Cron.optional(),
  at: At.optional(),
  timeZone: TimeZone.min(1),
  projectId: Id.optional(),
  ...ScheduleOptions.shape,
});
export type SchedulePlan = z.infer<typeof SchedulePlan>;

export const Schedule = SchedulePlan.extend({
  paused: z.boolean(),
  pausedBy: PausedBy.optional(),
  next: Moment.optional().describe("Absent while it is paused, and when it has no time left."),
  firings: z.array(Firing).describe(`The last ${FIRINGS_KEPT}, newest first.`),
});
export type Schedule = z.infer<typeof Schedule>;

export const ScheduleList = z.object({ schedules: z.array(Schedule) });
export type ScheduleList = z.infer<typeof ScheduleList>;
