// A replica's clocks run only while it answers, so a frozen or starved one is not blamed for being late.
// They count ticks, so they also stand still while this process is starved.
import { setTimeout as sleep } from "node:timers/promises";
import { atMost } from "../lib/util/at-most.ts";
import type { Replica } from "./witnessed.ts";
import type { World } from "./world.ts";

export const TICK_MS = 100;
/** On the replicas' clocks: far longer than anything that a user waits for should take. */
export const PATIENCE_MS = 20_000;
/** On the wall's clock: no fault and no load explains a wait this long. */
export const HOPELESS_MS = 180_000;
/** A replica that takes longer to say how it is counts as stalled. */
const MOST_TICKS_TO_ANSWER = 2;

function startClock(world: World, replica: Replica): NodeJS.Timeout {
  let status: number | undefined;
  let ticksWaited: number | undefined;

  async function probe(): Promise<void> {
    ticksWaited = 0;
    const options = { signal: AbortSignal.timeout(HOPELESS_MS) };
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

/** What `work` gives, or `undefined` if it is not done when each replica has worked for `PATIENCE_MS`. */
export async function patiently<T>(world: World, work: Promise<T>): Promise<T | undefined> {
  const done = work.then((value) => ({ value }));
  return (await pollWhileWorking(world, PATIENCE_MS, () => atMost(1000, done), 0))?.value;
}

/** Looks until there is something to see, or each replica has worked for `ms`. */
export async function pollWhileWorking<T>(
  world: World,
  ms: number,
  look: () => T | Promise<T>,
  everyMs = TICK_MS,
): Promise<T | undefined> {
  const ends = world.replicas.map((replica) => ({ replica, end: replica.workingMs + ms }));
  for (const deadline = Date.now() + HOPELESS_MS; Date.now() < deadline; await sleep(everyMs)) {
    const isLast = ends.every(({ replica, end }) => replica.workingMs >= end);
    const found = await look();
    if (found || isLast) return found || undefined;
  }
  world.report("health", "the replicas", "One has hardly been well for minutes.");
  return undefined;
}
