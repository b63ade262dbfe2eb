import { setTimeout as sleep } from "node:timers/promises";
import { isDiskFull, isOutage } from "./errors.ts";

const RETRY_GAP_MS = 200;
/** A database comes back by itself. A full disk waits for a person, unless it was some temporary file that filled it. */
const FULL_DISK_MS = 1000;

/** Tries again while the database is away, for up to `ms`. `work` must be safe to repeat. */
export async function throughOutage<T>(ms: number, work: () => Promise<T>, givesUp?: () => boolean): Promise<T> {
  const began = performance.now();
  for (;;) {
    try {
      return await work();
    } catch (error) {
      const patience = isDiskFull(error) ? Math.min(ms, FULL_DISK_MS) : ms;
      if (!isOutage(error) || givesUp?.() || performance.now() - began > patience) throw error;
      await sleep(RETRY_GAP_MS);
    }
  }
}
