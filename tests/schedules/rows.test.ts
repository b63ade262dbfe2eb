import { drizzle } from "drizzle-orm/pg-proxy";
import { expect, onTestFinished, test } from "vitest";
import { schedules } from "../../lib/db/schema/schedules.ts";
import { addSchedule } from "../../lib/schedules/change-schedule.ts";
import { openFiring } from "../../lib/schedules/firings.ts";
import { lockOwnSchedule, readSchedule } from "../../lib/schedules/rows.ts";
import { openTestDatabase } from "../support/database.ts";

test("a schedule that fires while it is read has either its next time or its firing", async () => {
  const database = await openTestDatabase("embedded");
  onTestFinished(() => database.close());
  const id = await addSchedule(database, "local", { text: "Hello", at: Date.now() + 60_000 });
  const fire = () =>
    database.transaction(async (tx) => {
      await openFiring(tx, await lockOwnSchedule(tx, "local", id));
      await tx.update(schedules).set({ nextAt: null });
    });
  let fired: Promise<void> | undefined;
  const firesAfterFirstQuery = drizzle(async (statement, parameters) => {
    const rows = await database.prepared(statement, parameters);
    fired ??= fire();
    await fired;
    return { rows };
  });

  const { next, firings } = await readSchedule(firesAfterFirstQuery, "local", id);
  expect(firings.length + Number(next !== undefined)).toBe(1);
});
