import { setTimeout as sleep } from "node:timers/promises";
import { isOutage } from "../db/errors.ts";

const RETRY_GAP_MS = 200;

/** Looks until there is something to see, or `ms` have passed. */
export async function pollFor<T>(ms: number, look: () => T | Promise<T>): Promise<T | undefined> {
  const deadline = performance.now() + ms;
  for (;;) {
    const found = await look();
    if (found) return found;
    if (performance.now() > deadline) return undefined;
    await sleep(25);
  }
}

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
