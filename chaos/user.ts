// One impatient person, who starts chat after chat.
import { setTimeout as sleep } from "node:timers/promises";
import { isActive, type ReceiptCall } from "../lib/protocol/receipt.ts";
import { atMost } from "../lib/util/at-most.ts";
import { pollFor } from "../lib/util/poll-for.ts";
import { answering, saying, type View } from "../tests/support/view.ts";
import { setBudget, takeBudgetAway } from "./budgets.ts";
import { patiently } from "./clocks.ts";
import { diceFor } from "./dice.ts";
import { undoAndRedo } from "./files.ts";
import { markOf, modelFor, plainModel } from "./model.ts";
import type { Person } from "./people.ts";
import { anyReplica, openStream, reload, steer, stop, type Turn } from "./requests.ts";
import { CLOSE_WITHIN_MS } from "./spending.ts";
import type { Replica } from "./witnessed.ts";
import { newRun, type WitnessedChat } from "./witnessed.ts";
import type { World } from "./world.ts";

const RUNS_PER_CHAT = 5;

type Tab = { replica: Replica; view: View };

function openTab(turn: Turn, body: object): Tab {
  const replica = anyReplica(turn);
  return { replica, view: openStream(turn, replica, body) };
}

const replyOf = ({ world }: Turn, { view }: Tab): Promise<number | undefined> => patiently(world, view.replied);

const endOf = (view: View): Promise<boolean> => view.ended.then(() => true);

/** The body of a request that answers the hook of this call, which may be a sub-agent's. */
function answerTo({ world, chat, run, dice }: Turn, { id, hook, asking }: ReceiptCall, options: object): object {
  const answer = hook?.kind === "approval" ? dice.chance(0.8) : { colour: "green" };
  const askerId = asking?.id ?? id;
  if (answer === true) run.approvedCalls.add(askerId);
  const what = typeof answer === "boolean" ? "an approval" : "a question";
  world.count(`user: answered ${what}${asking ? " of a sub-agent" : ""}`);
  return answering(chat.id, run.id, askerId, answer, options);
}

/** Answers the first hook that waits, at times from two tabs at once. Gives the tab whose answer counted. */
async function answerHook(turn: Turn, { view }: Tab, options: object): Promise<Tab | undefined> {
  const { world, run, dice } = turn;
  const waiting = view.receipt?.status === "blocked" && view.receipt.calls.find(({ hook }) => hook);
  if (!waiting) return undefined;
  const body = answerTo(turn, waiting, options);
  const tabs = Array.from({ length: dice.pick([1, 1, 2]) }, () => openTab(turn, body));
  await Promise.all(tabs.map((tab) => replyOf(turn, tab)));
  const accepted = tabs.filter((tab) => tab.view.status === 200);
  if (accepted.length > 1) world.report("calls", run.id, `Two answers to the hook of ${waiting.id} both counted.`);
  return accepted[0];
}

/** A sub-agent can be answered while others work, and so before the stream of `tab` ends. */
async function answerEarly(turn: Turn, { view }: Tab, options: object, watchers: View[]): Promise<void> {
  while (!(await atMost(100, endOf(view)))) {
    const waiting = view.receipt?.status === "running" && view.receipt.calls.find(({ asking }) => asking);
    if (!waiting) continue;
    turn.world.count("user: answered while sub-agents worked");
    watchers.push(openTab(turn, answerTo(turn, waiting, options)).view);
    return;
  }
}

/** Reads and answers until the run is over, or the user loses interest after `ms`. Gives the tab that is still streaming then. */
async function attend(turn: Turn, first: Tab, options: object, ms?: number): Promise<Tab | undefined> {
  const began = performance.now();
  for (let tab: Tab | undefined = first; tab; tab = await answerHook(turn, tab, options)) {
    const left = ms === undefined ? undefined : Math.max(0, began + ms - performance.now());
    const end = endOf(tab.view);
    if (!(await (left === undefined ? patiently(turn.world, end) : atMost(left, end)))) return tab;
  }
  return undefined;
}

/** The wait gives a disconnect that stops nothing the time to be found out. */
async function closeTab({ world, run }: Turn, { replica, view }: Tab, stopsRun: boolean): Promise<void> {
  view.leave();
  if (!stopsRun) return sleep(300);
  run.leftReplica = replica;
  const isSpending = (): boolean =>
    [...world.serving].some((served) => served.run?.top === run && served.replica === replica);
  await pollFor(CLOSE_WITHIN_MS + 1000, () => !isSpending());
}

async function meddle(turn: Turn, watchers: View[]): Promise<void> {
  const { world, dice } = turn;
  for (let left = dice.between(0, 2); left > 0; left--) {
    await sleep(dice.between(20, 400));
    const deed = dice.pick(["steered", "watched", "reloaded"] as const);
    world.count(`user: ${deed}`);
    if (deed === "watched") watchers.push(openStream(turn, anyReplica(turn)));
    else await (deed === "steered" ? steer(turn) : reload(turn));
  }
}

async function takeTurn(turn: Turn): Promise<void> {
  const { world, chat, run, dice } = turn;
  const plans = run.isEndless ? ["stop", "stop", "leave"] : ["wait", "wait", "wait", "stop", "leave"];
  const plan = run.budget ? "wait" : dice.pick(plans);
  const options = { onDisconnect: dice.chance(0.25) ? "continue" : "stop" };
  // Some stay long enough to be there through a whole outage.
  const interest = dice.chance(0.08) ? 9000 : dice.between(0, 1500);
  const first = openTab(turn, saying(chat.id, markOf(chat, run), { ...options, runId: run.id }));
  const watchers: View[] = [];
  const [tab] = await Promise.all([
    attend(turn, first, options, plan === "wait" ? undefined : interest),
    meddle(turn, watchers),
    plan === "wait" && patiently(world, answerEarly(turn, first, options, watchers)),
    run.budget && dice.chance(0.4) && takeBudgetAway(turn, run.budget),
  ]);
  if (tab && plan === "wait") {
    const state = { reply: tab.view.status, budget: run.budget, receipt: tab.view.receipt };
    world.report("health", run.id, `It never stopped streaming: ${JSON.stringify(state)}`);
  }
  // Leaving a run that is to continue before it is known to exist could leave one that nobody knows of.
  const leaves = tab && plan === "leave" && (options.onDisconnect === "stop" || tab.view.runId);
  if (leaves) {
    world.count("user: closed the tab");
    await closeTab(turn, tab, options.onDisconnect === "stop");
    if (dice.chance(0.7)) await reload(turn);
  } else if (tab) world.count("user: pressed Stop");

  // Whatever went wrong before, the run must be within Stop's reach. One that was refused outright is not there.
  const isOver = run.sightings.some(({ receipt }) => receipt && !isActive(receipt.status));
  const wasRefused = first.view.status !== undefined && first.view.status !== 200;
  if ((tab && !leaves) || !(isOver || wasRefused)) await stop(turn);
  // Stop gives up on a run that a frozen replica has not started yet.
  if (!run.exists && tab && !leaves && (await replyOf(turn, tab)) === 200) await stop(turn);
  const views = [...watchers, ...(tab ? [tab.view] : [])];
  if (!(await patiently(world, Promise.all(views.map(({ ended }) => ended))))) {
    world.report("health", run.id, "A stream stayed open after its run had ended.");
    for (const view of views) view.leave();
  }
  if (wasRefused) await sleep(400);
}

/** Whoever has an account of their own is at times given a budget that the next run will use up. */
export async function useTheApp(world: World, user: number, person: Person, goesOn: () => boolean): Promise<void> {
  let hasBudget = false;
  for (let number = 0; goesOn(); number++) {
    const script = world.model.script();
    const chat: WitnessedChat = { id: `u${user}c${number}`, person, tag: script.tag, runs: [], served: [] };
    script.otherwise = modelFor(world, chat);
    script.task.otherwise = plainModel(world, chat.served);
    world.chats.push(chat);
    while (chat.runs.length < RUNS_PER_CHAT && goesOn()) {
      const id = `${chat.id}r${chat.runs.length}`;
      const dice = diceFor(world.seed, "user", id);
      const getsBudget = person !== world.admin && dice.chance(0.5);
      const run = newRun(id, getsBudget || dice.chance(0.35));
      const turn = { world, person, dice, chat, run };
      if (getsBudget) run.budget = { tokens: dice.between(10, 80), isTakenAway: false };
      if (getsBudget || hasBudget) await setBudget(turn, run.budget?.tokens);
      hasBudget = getsBudget;
      chat.runs.push(run);
      await takeTurn(turn);
      await undoAndRedo(turn);
    }
  }
}
