import { sql } from "drizzle-orm";
import { index, integer, json, jsonb, pgTable, text, timestamp, uniqueIndex } from "drizzle-orm/pg-core";
import type { FiringOutcome, PausedBy, ScheduleOptions } from "../../protocol/schedules.ts";

const moment = (name: string) => timestamp(name, { withTimezone: true, precision: 3 });

export const schedules = pgTable(
  "schedules",
  {
    id: text("id").primaryKey(),
    userId: text("user_id").notNull(),
    text: text("text").notNull(),
    /** It has either `cron` or `at`. */
    cron: text("cron"),
    at: moment("at"),
    timeZone: text("time_zone").notNull(),
    /** No foreign key: a schedule whose project is gone fails, and does not run outside it. */
    projectId: text("project_id"),
    options: jsonb("options").$type<ScheduleOptions>().notNull().default({}),
    /** Null while it is paused, and when it has no time left. */
    nextAt: moment("next_at"),
    pausedBy: text("paused_by").$type<PausedBy>(),
    /** How many firings have failed since the last that completed. */
    failures: integer("failures").notNull().default(0),
    createdAt: moment("created_at").notNull().defaultNow(),
  },
  (schedule) => [
    index("schedules_by_user").on(schedule.userId),
    index("schedules_by_next").on(schedule.nextAt).where(sql`next_at is not null`),
  ],
);

export const firings = pgTable(
  "firings",
  {
    /** Also the id of its chat, which it outlives, and of its run. */
    id: text("id").primaryKey(),
    scheduleId: text("schedule_id")
      .notNull()
      .references(() => schedules.id, { onDelete: "cascade" }),
    firedAt: moment("fired_at").notNull().defaultNow(),
    /** If it has no run by then, any replica may start one. */
    retryAt: moment("retry_at").notNull(),
    /** Null while it is open: from the claim until its run has been seen to end. */
    outcome: json("outcome").$type<FiringOutcome>(),
  },
  (firing) => [
    index("firings_by_schedule").on(firing.scheduleId, firing.firedAt),
    uniqueIndex("firings_one_open").on(firing.scheduleId).where(sql`outcome is null`),
  ],
);
