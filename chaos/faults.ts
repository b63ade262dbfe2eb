// What goes wrong during a round.
import { setTimeout as sleep } from "node:timers/promises";
import { pollWhileWorking } from "./clocks.ts";
import { diceFor } from "./dice.ts";
import type { Replica } from "./witnessed.ts";
import { LEASE_MS, type World } from "./world.ts";

/** Long enough for a run that goes on spending through it to be found out. */
const LONG_OUTAGE_MS = LEASE_MS + 4000;

async function restart(replica: Replica, end: () => Promise<unknown>): Promise<void> {
  replica.state = "dead";
  replica.life.endedAt = replica.workingMs;
  await end();
  // On another port, so that a request which was meant for its last life does not reach this one.
  replica.app.env.PORT = "0";
  await replica.app.start();
  replica.life = {};
  replica.state = "awake";
}

async function freeze(replica: Replica, ms: number): Promise<void> {
  replica.state = "frozen";
  replica.app.freeze();
  await sleep(ms);
  replica.app.thaw();
  replica.state = "awake";
}

async function crashDatabase(world: World, ms: number): Promise<void> {
  world.isDatabaseUp = false;
  await world.postgres.crash();
  await sleep(ms);
  await world.postgres.start();
  world.isDatabaseUp = true;
}

const FAULTS: Record<string, (world: World, replica: Replica) => Promise<void>> = {
  "kill -9": (_, replica) => restart(replica, () => replica.app.crash()),
  SIGTERM: (_, replica) => restart(replica, () => replica.app.shutDown()),
  "short freeze": (_, replica) => freeze(replica, LEASE_MS * 0.6),
  "freeze past the lease": (_, replica) => freeze(replica, LEASE_MS * 1.5),
  "database restart": (world) => crashDatabase(world, 0),
  "database outage": (world) => crashDatabase(world, LONG_OUTAGE_MS),
};

export const FAULT_NAMES = Object.keys(FAULTS);

/** Each fault once, in the seed's order, and then again while `wantsMore`. All is mended when it resolves. */
export async function causeFaults(world: World, wantsMore: () => boolean, signal: AbortSignal): Promise<void> {
  const dice = diceFor(world.seed, "faults");
  for (let pass = 0; ; pass++) {
    for (const [name, cause] of dice.shuffled(Object.entries(FAULTS))) {
      // A short round has no time to spare. In a long one, runs must also get as far as their calls and sub-agents.
      if (pass === 0) await sleep(dice.between(600, 2000));
      else await pollWhileWorking(world, dice.between(1000, 5000), () => signal.aborted || !wantsMore());
      if (signal.aborted || (pass > 0 && !wantsMore())) return;
      await cause(world, dice.pick(world.replicas));
      world.count(`fault: ${name}`);
    }
  }
}
