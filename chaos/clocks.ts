// A replica's clocks run only while it answers, so a frozen or starved one is not blamed for being late.
// They count ticks, so they also stand still while this process is starved.
import { setTimeout as sleep } from "node:timers/promises";
import { PATIENCE_MS } from "./requests.ts";
import type { Replica } from "./witnessed.ts";
import type { World } from "./world.ts";

export const TICK_MS = 100;
/** A replica that takes longer to say how it is counts as stalled. */
const MOST_TICKS_TO_ANSWER = 2;

function startClock(world: World, replica: Replica): NodeJS.Timeout {
  let status: number | undefined;
  let ticksWaited: number | undefined;

  async function probe(): Promise<void> {
    ticksWaited = 0;
    const options = { signal: AbortSignal.timeout(PATIENCE_MS) };
    status = (await replica.app.request("GET", "/api/health", undefined, options).catch(() => undefined))?.status;
    ticksWaited = undefined;
  }

  return setInterval(() => {
    if (replica.state !== "awake") return;
    if (ticksWaited === undefined) probe();
    else if (++ticksWaited > MOST_TICKS_TO_ANSWER) return world.count("stalled: tenths of a second");
    if (status) replica.awakeMs += TICK_MS;
    if (status === 200 && world.isDatabaseUp) replica.workingMs += TICK_MS;
  }, TICK_MS);
}

/** Returns the function that stops them. */
export function startClocks(world: World): () => void {
  const timers = world.replicas.map((replica) => startClock(world, replica));
  return () => timers.forEach(clearInterval);
}

/** Looks until there is something to see, or each replica has worked for `ms`. */
export async function pollWhileWorking<T>(
  world: World,
  ms: number,
  look: () => T | Promise<T>,
  everyMs = TICK_MS,
): Promise<T | undefined> {
  const ends = world.replicas.map((replica) => ({ replica, end: replica.workingMs + ms }));
  for (const deadline = Date.now() + 6 * PATIENCE_MS; Date.now() < deadline; await sleep(everyMs)) {
    const isLast = ends.every(({ replica, end }) => replica.workingMs >= end);
    const found = await look();
    if (found || isLast) return found || undefined;
  }
  world.report("health", "the replicas", "One has hardly been well for minutes.");
  return undefined;
}
