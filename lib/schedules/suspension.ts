import { and, eq, isNull } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { schedules } from "../db/schema/schedules.ts";
import { dropIfNotStarted } from "./firings.ts";

/** They stay paused when the suspension is lifted: nothing should run unattended before its owner is back. */
export async function pauseSchedulesOf(tx: Orm, userId: string): Promise<void> {
  const theirs = and(eq(schedules.userId, userId), isNull(schedules.pausedBy));
  for (const { id, nextAt } of await tx.select().from(schedules).where(theirs).for("update")) {
    const wasDropped = await dropIfNotStarted(tx, id);
    if (nextAt || wasDropped)
      await tx.update(schedules).set({ pausedBy: "suspension", nextAt: null }).where(eq(schedules.id, id));
  }
}
