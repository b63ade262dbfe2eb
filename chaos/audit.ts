// After a round: what is stored, held against what the users, the model and the tools saw.
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import type { ChatMessage } from "../lib/protocol/messages.ts";
import { isActive, type Receipt } from "../lib/protocol/receipt.ts";
import { labTool } from "../tests/support/mcp-lab.ts";
import { endingOf, textOf } from "../tests/support/view.ts";
import { checkFiles } from "./files.ts";
import { checkLedger, checkUsage } from "./ledger.ts";
import { read } from "./people.ts";
import { checkFirings } from "./schedules.ts";
import { callsOf, labelOf, type Stored, withSubAgents } from "./stored.ts";
import type { Witnessed, WitnessedChat } from "./witnessed.ts";
import type { World } from "./world.ts";

type Times = (event: string, label: string) => number;

const CHATS_AT_ONCE = 8;

const wordsOf = (text: string): string[] => text.split(" ").filter(Boolean);

function checkWords({ report }: World, { run, answer }: Stored, next: Witnessed | undefined): void {
  const text = textOf(answer);
  const history = next?.served[0]?.request.texts("assistant").join("");
  for (const seen of run.sightings) {
    if (!text.includes(seen.text)) {
      report("words", run.id, `A user saw "…${seen.text.slice(-40)}", and "…${text.slice(-40)}" is stored.`);
    } else if (history !== undefined && wordsOf(seen.text).some((word) => !history.includes(word))) {
      report("words", run.id, "Words that a user saw were not in the history of the next run.");
    }
  }
  const words = wordsOf(text);
  const sent = new Set(run.served.flatMap(({ request }) => wordsOf(request.sent)));
  const stray = words.find((word) => !sent.delete(word));
  if (stray) report("words", run.id, `"${stray}" is stored more often than the model said it.`);
  const whole = JSON.stringify(answer.parts);
  for (const steer of run.acceptedSteers) {
    if (!whole.includes(steer)) report("words", run.id, `"${steer}" was accepted, and is not stored.`);
  }
}

function checkCalls(world: World, stored: Stored, times: Times): void {
  const { run } = stored;
  const report = (what: string): void => world.report("calls", run.id, what);
  const unlisted = new Set(run.labels);
  for (const { part, outcome } of callsOf(stored)) {
    if (!part.toolName.startsWith(labTool(""))) continue;
    const label = labelOf(part) ?? "";
    // A call before a draft is shown with it, and a kill can come before its input is stored.
    if (!label && outcome === "not-started") continue;
    const starts = times("started", label);
    world.count(`call: ${outcome}`);
    if (!unlisted.delete(label)) report(`${label} is stored more often than the model asked for it.`);
    if (starts > 1) report(`${label} ran ${starts} times.`);
    if (starts > 0 && !["done", "error", "interrupted"].includes(outcome ?? "")) {
      report(`${label} ran, and its receipt says ${outcome}.`);
    }
    const hasFinished = ["effect", "accept", "decline", "cancel"].some((event) => times(event, label) > 0);
    if (outcome === "done" && !hasFinished) report(`${label} never finished, and its receipt says done.`);
    if (starts > 0 && part.toolName === labTool("publish") && !run.top.approvedCalls.has(part.toolCallId)) {
      report(`${label} ran without an approval.`);
    }
  }
  for (const label of unlisted) if (times("started", label) > 0) report(`${label} ran, and is in no receipt.`);
}

/**
 * An ending that was `seen` before it could be stored has no time. It has its owner's count of the last request, and
 * nobody knows yet whether that will be stored, or the estimate of a replica that has only the log.
 */
function settledPartOf(receipt: Receipt, seen: Receipt | undefined): object {
  if (!seen || seen.endedAt !== undefined) return receipt;
  const calls = receipt.calls.map((call, at) => ({
    ...call,
    child: call.child && settledPartOf(call.child, seen.calls[at]?.child),
  }));
  return { ...receipt, calls, endedAt: undefined, usage: undefined, cost: undefined, context: undefined };
}

function checkReceipts({ report }: World, { run, receipt }: Stored): void {
  if (isActive(receipt.status)) report("spending", run.id, `It is still ${receipt.status}.`);
  if (receipt.reason === "budget" && !run.budget) report("spending", run.id, "It was cut for a budget, and had none.");
  if (run.stopReceipt && !isDeepStrictEqual(run.stopReceipt, receipt)) {
    report("calls", run.id, `Stop said ${JSON.stringify(run.stopReceipt)}, and ${JSON.stringify(receipt)} is stored.`);
  }
  for (const { receipt: seen } of run.sightings) {
    // A stream says "lost" unstored when its database is gone, and Stop makes a disconnect the user's.
    if (!seen || isActive(seen.status) || seen.reason === "lost" || seen.reason === "disconnected") continue;
    if (!isDeepStrictEqual(settledPartOf(seen, seen), settledPartOf(receipt, seen))) {
      report("calls", run.id, `A user saw ${JSON.stringify(seen)}, and ${JSON.stringify(receipt)} is stored.`);
    }
  }
}

function checkChildren({ report }: World, { run, receipt, children }: Stored): void {
  for (const { run: child, receipt: its, outcome } of children) {
    if (isActive(its.status) || (its.endedAt ?? 0) > (receipt.endedAt ?? 0)) {
      report("children", child.id, `It is ${its.status} (${its.endedAt}), and its parent ended at ${receipt.endedAt}.`);
    } else if (outcome === "interrupted" && endingOf(its) !== endingOf(receipt)) {
      report("children", child.id, `It ended as ${endingOf(its)}, with a parent that ended as ${endingOf(receipt)}.`);
    } else if ((outcome === "done") !== (its.status === "completed")) {
      report("children", child.id, `It is ${its.status}, and its call is ${outcome}.`);
    }
  }
  for (const child of run.children) {
    if (child.served.length > 0 && !children.some((stored) => stored.run === child)) {
      report("children", child.id, "It worked, and is not in its parent's receipt.");
    }
  }
}

function checkTree(world: World, stored: Stored, times: Times, next?: Witnessed): void {
  checkWords(world, stored, next);
  checkCalls(world, stored, times);
  checkChildren(world, stored);
  for (const child of stored.children) {
    world.count(child.run.depth === 1 ? "sub-agents" : "sub-agents of sub-agents");
    world.count(`sub-agent: ${endingOf(child.receipt)}`);
    checkTree(world, child, times);
  }
}

function checkLogs({ replicas, model, report }: World): void {
  for (const fault of model.faults) report("health", "the model", `It was sent an invalid history: ${fault}`);
  for (const { name, app } of replicas) {
    for (const { status, method, path } of app.log()) {
      if (status === 500) report("health", name, `${method} ${path} got 500.`);
    }
    // The log's lines are JSON, so this is what Node prints for an error that nothing caught.
    const uncaught = /^(?!\{).*(Error|Warning).*(\n +at .*){0,5}/m.exec(app.output);
    if (uncaught) report("health", name, `It printed: ${uncaught[0]}`);
  }
}

async function checkChat(world: World, chat: WitnessedChat, times: Times): Promise<void> {
  const [messages = [], others] = await Promise.all(
    world.replicas.map(async ({ app }) => {
      const reply = await read<{ messages: ChatMessage[] }>(app, chat.person, `/api/chat/${chat.id}`);
      return reply?.messages ?? [];
    }),
  );
  if (!isDeepStrictEqual(messages, others)) world.report("words", chat.id, "The replicas show different transcripts.");
  const stored: Stored[] = [];
  for (const answer of messages) {
    const run = chat.runs.find(({ id }) => id === answer.id);
    if (run) stored.push(await withSubAgents(world, chat, run, answer));
  }
  for (const [index, each] of stored.entries()) {
    world.count("runs");
    world.count(`run: ${endingOf(each.receipt)}`);
    checkTree(world, each, times, stored[index + 1]?.run);
    checkReceipts(world, each);
    checkUsage(world, each);
  }
  for (const run of chat.runs) {
    const hasBegun = run.exists || run.served.length > 0;
    if (hasBegun && !stored.some((each) => each.run === run))
      world.report("words", run.id, "It began, and is not stored.");
  }
  await checkFiles(world, chat, stored);
}

export async function audit(world: World): Promise<void> {
  const recorded = new Map<string, number>();
  for (const entry of world.lab.calls()) recorded.set(entry, (recorded.get(entry) ?? 0) + 1);
  const times: Times = (event, label) => recorded.get(`${event} ${label}`) ?? 0;
  await pLimit(CHATS_AT_ONCE).map(world.chats, (chat) => checkChat(world, chat, times));
  await checkFirings(world);
  await checkLedger(world);
  checkLogs(world);
}
