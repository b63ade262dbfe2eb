import { audit } from "./audit.ts";
import { setPrices } from "./budgets.ts";
import { pollWhileWorking, startClocks } from "./clocks.ts";
import { causeFaults } from "./faults.ts";
import { signUp } from "./people.ts";
import { planAhead } from "./schedules.ts";
import { CLOSE_WITHIN_MS, watchSpending } from "./spending.ts";
import { useTheApp } from "./user.ts";
import { LEASE_MS, openWorld, type World } from "./world.ts";

/** One in so many has an account with a budget. The others share the administrator's, since signing up is slow. */
const USERS_PER_BUDGET = 8;
const USERS_PER_PLANNER = 8;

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
  const [{ app }] = world.replicas;
  const [planner, people] = await Promise.all([
    signUp(app, "planner"),
    Promise.all(
      Array.from({ length: users }, (_, user) => (user % USERS_PER_BUDGET ? world.admin : signUp(app, `u${user}`))),
    ),
    setPrices(world),
  ]);
  let isRaging = true;
  const wantsMore = (): boolean =>
    world.chats.flatMap((chat) => chat.runs).filter(({ exists }) => exists).length < runs;
  const goesOn = (): boolean => isRaging && !signal.aborted;
  const work = [
    ...people.map((person, user) => useTheApp(world, user, person, goesOn)),
    planAhead(world, planner, Math.ceil(users / USERS_PER_PLANNER), goesOn),
    causeFaults(world, wantsMore, signal)
      .finally(() => {
        isRaging = false;
      })
      // Runs whose owner is gone are settled when their lease is over.
      .then(() => pollWhileWorking(world, LEASE_MS + 500, () => false)),
  ];
  await Promise.allSettled(work);
  await Promise.all(work);

  await pollWhileWorking(world, CLOSE_WITHIN_MS, () => world.serving.size === 0);
  for (const { run } of world.serving) {
    if (run)
      world.report(run.depth ? "children" : "spending", run.id, "The model still had its request after the round.");
  }
}

/** On a database and replicas of its own. The seed fixes every choice, but not the timing. */
export async function playRound(options: RoundOptions): Promise<RoundResult> {
  const world = await openWorld(options.seed);
  const stopClocks = startClocks(world);
  const endWatch = watchSpending(world);
  try {
    await play(world, options);
    await audit(world);
    return { findings: world.findings, tally: world.tally };
  } finally {
    endWatch();
    stopClocks();
    await world.close();
  }
}
