import { setTimeout as sleep } from "node:timers/promises";
import { isOutage } from "./errors.ts";

const RETRY_GAP_MS = 200;

/** Tries again while the database is away, for up to `ms`. `work` must be safe to repeat. */
export async function throughOutage<T>(ms: number, work: () => Promise<T>, givesUp?: () => boolean): Promise<T> {
  const deadline = performance.now() + ms;
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!isOutage(error) || givesUp?.() || performance.now() > deadline) throw error;
      await sleep(RETRY_GAP_MS);
    }
  }
}
