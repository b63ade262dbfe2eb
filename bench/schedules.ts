import { setTimeout as sleep } from "node:timers/promises";
import { openDatabase } from "../lib/db/open-database.ts";
import { schedules } from "../lib/db/schema/schedules.ts";
import { readSettings } from "../lib/settings/read-settings.ts";
import type { Saywhen } from "./subjects.ts";
import { cpuMs } from "./usage.ts";

const BATCH = 1000;
const DAY_MS = 86_400_000;
/** A server that has just started is still compiling and collecting. */
const SETTLE_MS = 30_000;
const IDLE_MS = 60_000;

/** Restarts the server with this many schedules that are due from tomorrow on, a hundred to a person. */
export async function restartWithSchedules({ app }: Saywhen, count: number): Promise<void> {
  await app.shutDown();
  const database = await openDatabase(readSettings(app.env));
  try {
    for (let first = 0; first < count; first += BATCH) {
      const rows = Array.from({ length: Math.min(BATCH, count - first) }, (_, index) => {
        const [n, at] = [first + index, new Date(Date.now() + DAY_MS + (first + index) * 60_000)];
        return {
          id: `s${n}`,
          userId: `person${Math.floor(n / 100)}`,
          text: "Report.",
          at,
          nextAt: at,
          timeZone: "UTC",
        };
      });
      await database.orm.insert(schedules).values(rows);
    }
  } finally {
    await database.close();
  }
  app.env.SAYWHEN_AUTH = "on";
  await app.start();
}

/** Of the server and its database, while nobody asks anything. */
export async function idleCpuMsPerMinute({ app, pids: [, ...database] }: Saywhen): Promise<number> {
  const pids = [app.pid as number, ...database];
  await sleep(SETTLE_MS);
  const before = cpuMs(pids);
  await sleep(IDLE_MS);
  return ((cpuMs(pids) - before) * 60_000) / IDLE_MS;
}
