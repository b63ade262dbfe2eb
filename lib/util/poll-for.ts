import { setTimeout as sleep } from "node:timers/promises";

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
