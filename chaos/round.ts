import { setTimeout as sleep } from "node:timers/promises";
import { pollFor } from "../lib/util/poll-for.ts";
import { audit } from "./audit.ts";
import { causeFaults } from "./faults.ts";
import { CLOSE_WITHIN_MS, watchSpending } from "./spending.ts";
import { useTheApp } from "./user.ts";
import { LEASE_MS, openWorld, type World } from "./world.ts";

export type RoundOptions = {
  seed: number;
  /** The round goes on until this many have begun, and each fault has come once. */
  runs: number;
  /** How many chats go on at once. */
  users: number;
  /** Ends the round early. What has happened until then is checked all the same. */
  signal: AbortSignal;
};

export type RoundResult = Pick<World, "findings" | "tally">;

async function play(world: World, { runs, users, signal }: RoundOptions): Promise<void> {
  let isRaging = true;
  const wantsMore = (): boolean => world.runs.filter(({ exists }) => exists).length < runs;
  const goesOn = (): boolean => isRaging && !signal.aborted;
  const using = Promise.all(Array.from({ length: users }, (_, user) => useTheApp(world, user, goesOn)));
  const faults = causeFaults(world, wantsMore, signal).finally(() => {
    isRaging = false;
  });
  await Promise.allSettled([using, faults]);
  await Promise.all([using, faults]);

  // Runs whose owner is gone are settled when their lease is over.
  await sleep(LEASE_MS + 500);
  const spenders = () => world.runs.filter(({ requests }) => requests.some(({ isOpen }) => isOpen));
  await pollFor(CLOSE_WITHIN_MS, () => spenders().length === 0);
  for (const { id } of spenders()) world.report("spending", id, "The model still had its request after the round.");
}

/** On a database and replicas of its own. The seed fixes every choice, but not the timing. */
export async function playRound(options: RoundOptions): Promise<RoundResult> {
  const world = await openWorld(options.seed);
  const endWatch = watchSpending(world);
  try {
    await play(world, options);
    await audit(world);
    return { findings: world.findings, tally: world.tally };
  } finally {
    endWatch();
    await world.close();
  }
}
