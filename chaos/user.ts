// One impatient person, who starts chat after chat.
import { setTimeout as sleep } from "node:timers/promises";
import { isActive } from "../lib/protocol/receipt.ts";
import { atMost } from "../lib/util/at-most.ts";
import { pollFor } from "../lib/util/poll-for.ts";
import { answering, saying, type View } from "../tests/support/view.ts";
import { diceFor } from "./dice.ts";
import { markOf, modelFor, replicaOf } from "./model.ts";
import { anyReplica, openStream, PATIENCE_MS, reload, steer, stop, type Turn } from "./requests.ts";
import { CLOSE_WITHIN_MS } from "./spending.ts";
import type { Replica, Witnessed, World } from "./world.ts";

const RUNS_PER_CHAT = 5;

type Tab = { replica: Replica; view: View };

function openTab(turn: Turn, body: object): Tab {
  const replica = anyReplica(turn);
  return { replica, view: openStream(turn, replica, body) };
}

const replyOf = ({ view }: Tab): Promise<number | undefined> => atMost(PATIENCE_MS, view.replied);

/** Answers the first hook that waits, at times from two tabs at once. Gives the tab whose answer counted. */
async function answerHook(turn: Turn, { view }: Tab, options: object): Promise<Tab | undefined> {
  const { world, run, dice } = turn;
  const waiting = view.receipt?.status === "blocked" && view.receipt.calls.find(({ hook }) => hook);
  if (!waiting) return undefined;
  const answer = waiting.hook?.kind === "approval" ? dice.chance(0.8) : { colour: "green" };
  if (answer === true) run.approvedCalls.add(waiting.id);
  world.count(typeof answer === "boolean" ? "user: answered an approval" : "user: answered a question");
  const body = answering(run.chatId, run.id, waiting.id, answer, options);
  const tabs = Array.from({ length: dice.pick([1, 1, 2]) }, () => openTab(turn, body));
  await Promise.all(tabs.map(replyOf));
  const accepted = tabs.filter((tab) => tab.view.status === 200);
  if (accepted.length > 1) world.report("calls", run.id, `Two answers to the hook of ${waiting.id} both counted.`);
  return accepted[0];
}

/** Reads and answers until the run is over, or `ms` have passed. Gives the tab that is still streaming then. */
async function attend(turn: Turn, first: Tab, options: object, ms: number): Promise<Tab | undefined> {
  const deadline = performance.now() + ms;
  for (let tab: Tab | undefined = first; tab; tab = await answerHook(turn, tab, options)) {
    const hasEnded = await atMost(
      Math.max(0, deadline - performance.now()),
      tab.view.ended.then(() => true),
    );
    if (!hasEnded) return tab;
  }
  return undefined;
}

/** The wait gives a disconnect that stops nothing the time to be found out. */
async function closeTab({ run }: Turn, { replica, view }: Tab, stopsRun: boolean): Promise<void> {
  view.leave();
  if (!stopsRun) return sleep(300);
  run.leftReplica = replica.name;
  const isSpending = (): boolean =>
    run.requests.some((request) => request.isOpen && replicaOf(request) === replica.name);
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

async function takeTurn(turn: Turn, tag: string): Promise<void> {
  const { world, run, dice } = turn;
  const plan = dice.pick(run.isEndless ? ["stop", "stop", "leave"] : ["wait", "wait", "wait", "stop", "leave"]);
  const options = { onDisconnect: dice.chance(0.25) ? "continue" : "stop" };
  // Some stay long enough to be there through a whole outage.
  const interest = dice.chance(0.08) ? 9000 : dice.between(0, 1500);
  const first = openTab(turn, saying(run.chatId, `${tag} ${markOf(run)}`, { ...options, runId: run.id }));
  const watchers: View[] = [];
  const [tab] = await Promise.all([
    attend(turn, first, options, plan === "wait" ? PATIENCE_MS : interest),
    meddle(turn, watchers),
  ]);
  if (tab && plan === "wait") world.report("health", run.id, `It was still streaming after ${PATIENCE_MS / 1000} s.`);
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
  if (!run.exists && tab && !leaves && (await replyOf(tab)) === 200) await stop(turn);
  const views = [...watchers, ...(tab ? [tab.view] : [])];
  if (!(await atMost(PATIENCE_MS, Promise.all(views.map(({ ended }) => ended))))) {
    world.report("health", run.id, "A stream stayed open after its run had ended.");
    for (const view of views) view.leave();
  }
  if (wasRefused) await sleep(400);
}

export async function useTheApp(world: World, user: number, goesOn: () => boolean): Promise<void> {
  for (let chat = 0; goesOn(); chat++) {
    const runs: Witnessed[] = [];
    const script = world.model.script();
    script.otherwise = modelFor(world, runs);
    const chatId = `u${user}c${chat}`;
    while (runs.length < RUNS_PER_CHAT && goesOn()) {
      const id = `${chatId}r${runs.length}`;
      const dice = diceFor(world.seed, "user", id);
      const nothingYet = { exists: false, sightings: [], acceptedSteers: [], requests: [], labels: [] };
      const run: Witnessed = { id, chatId, isEndless: dice.chance(0.35), approvedCalls: new Set(), ...nothingYet };
      runs.push(run);
      world.runs.push(run);
      await takeTurn({ world, run, dice }, script.tag);
    }
  }
}
