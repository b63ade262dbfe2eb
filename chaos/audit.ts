// After a round: what is stored, held against what the users, the model and the tools saw.
import { isDeepStrictEqual } from "node:util";
import type { ChatMessage } from "../lib/protocol/messages.ts";
import { isActive, type Receipt } from "../lib/protocol/receipt.ts";
import { labTool } from "../tests/support/mcp-lab.ts";
import { endingOf, textOf } from "../tests/support/view.ts";
import type { Witnessed, World } from "./world.ts";

type Stored = { run: Witnessed; answer: ChatMessage; receipt: Receipt };
type Times = (event: string, label: string) => number;

const wordsOf = (text: string): string[] => text.split(" ").filter(Boolean);

function checkWords({ report }: World, { run, answer }: Stored, next: Witnessed | undefined): void {
  const text = textOf(answer);
  const history = next?.requests[0]?.texts("assistant").join("");
  for (const seen of run.sightings) {
    if (!text.includes(seen.text)) {
      report("words", run.id, `A user saw "…${seen.text.slice(-40)}", and "…${text.slice(-40)}" is stored.`);
    } else if (history !== undefined && wordsOf(seen.text).some((word) => !history.includes(word))) {
      report("words", run.id, "Words that a user saw were not in the history of the next run.");
    }
  }
  const words = wordsOf(text);
  const sent = new Set(run.requests.flatMap((request) => wordsOf(request.sent)));
  const stray = words.find((word) => !sent.delete(word));
  if (stray) report("words", run.id, `"${stray}" is stored more often than the model said it.`);
  const whole = JSON.stringify(answer.parts);
  for (const steer of run.acceptedSteers) {
    if (!whole.includes(steer)) report("words", run.id, `"${steer}" was accepted, and is not stored.`);
  }
}

function checkCalls(world: World, { run, answer, receipt }: Stored, times: Times): void {
  const report = (what: string): void => world.report("calls", run.id, what);
  const unlisted = new Set(run.labels);
  for (const part of answer.parts) {
    if (part.type !== "dynamic-tool") continue;
    const { label } = part.input as { label: string };
    const outcome = receipt.calls.find(({ id }) => id === part.toolCallId)?.outcome;
    const starts = times("started", label);
    world.count(`call: ${outcome}`);
    if (!unlisted.delete(label)) report(`${label} is stored more often than the model asked for it.`);
    if (starts > 1) report(`${label} ran ${starts} times.`);
    if (starts > 0 && !["done", "error", "interrupted"].includes(outcome ?? "")) {
      report(`${label} ran, and its receipt says ${outcome}.`);
    }
    const hasFinished = ["effect", "accept", "decline", "cancel"].some((event) => times(event, label) > 0);
    if (outcome === "done" && !hasFinished) report(`${label} never finished, and its receipt says done.`);
    if (starts > 0 && part.toolName === labTool("publish") && !run.approvedCalls.has(part.toolCallId)) {
      report(`${label} ran without an approval.`);
    }
  }
  for (const label of unlisted) if (times("started", label) > 0) report(`${label} ran, and is in no receipt.`);
}

function checkReceipts({ report }: World, { run, receipt }: Stored): void {
  if (isActive(receipt.status)) report("spending", run.id, `It is still ${receipt.status}.`);
  if (run.stopReceipt && !isDeepStrictEqual(run.stopReceipt, receipt)) {
    report("calls", run.id, `Stop said ${JSON.stringify(run.stopReceipt)}, and ${JSON.stringify(receipt)} is stored.`);
  }
  for (const { receipt: seen } of run.sightings) {
    // A stream says "lost" unstored when its database is gone, and Stop makes a disconnect the user's.
    if (!seen || isActive(seen.status) || seen.reason === "lost" || seen.reason === "disconnected") continue;
    // An ending that could not be stored yet has no time.
    if (!isDeepStrictEqual({ endedAt: receipt.endedAt, ...seen }, receipt)) {
      report("calls", run.id, `A user saw ${JSON.stringify(seen)}, and ${JSON.stringify(receipt)} is stored.`);
    }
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

export async function audit(world: World): Promise<void> {
  const recorded = new Map<string, number>();
  for (const entry of world.lab.calls()) recorded.set(entry, (recorded.get(entry) ?? 0) + 1);
  const times: Times = (event, label) => recorded.get(`${event} ${label}`) ?? 0;
  const unseen = new Map(world.runs.map((run) => [run.id, run]));

  for (const chatId of new Set(world.runs.map((run) => run.chatId))) {
    const [one, other] = await Promise.all(world.replicas.map(({ app }) => app.request("GET", `/api/chat/${chatId}`)));
    const messages: ChatMessage[] = one?.json.messages ?? [];
    if (!isDeepStrictEqual(messages, other?.json.messages ?? [])) {
      world.report("words", chatId, "The replicas show different transcripts.");
    }
    const stored = messages.flatMap((answer): Stored[] => {
      const run = unseen.get(answer.id);
      return run && answer.metadata ? [{ run, answer, receipt: answer.metadata }] : [];
    });
    for (const [index, each] of stored.entries()) {
      unseen.delete(each.run.id);
      world.count("runs");
      world.count(`run: ${endingOf(each.receipt)}`);
      checkWords(world, each, stored[index + 1]?.run);
      checkCalls(world, each, times);
      checkReceipts(world, each);
    }
  }
  for (const run of unseen.values()) {
    if (run.exists || run.requests.length > 0) world.report("words", run.id, "It began, and is not stored.");
  }
  checkLogs(world);
}
