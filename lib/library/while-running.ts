// A prompt that meets a running run: it steers that run, or follows it.
import { setTimeout as sleep } from "node:timers/promises";
import type { ChatCommands, RunStream } from "../agent/commands.ts";
import { isRefusal } from "../protocol/errors.ts";
import { isActive, type Receipt } from "../protocol/receipt.ts";
import { abortError } from "./lanes.ts";

/** A compaction and a blocked run have no stream to wait on. */
const POLL_MS = 200;

function unlessBusy(error: unknown): undefined {
  if (isRefusal(error, "conflict")) return undefined;
  throw error;
}

/** Rejects with the signal's reason as soon as it is aborted. The work itself goes on. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

const pause = (wait: AbortSignal): Promise<void> => unlessAborted(sleep(POLL_MS), wait);

/** The receipt of the running run once it has ended. A blocked run has not: a new message would supersede it. */
async function endOfRunning(chat: ChatCommands, wait: AbortSignal): Promise<Receipt | undefined> {
  const run = await chat.watch();
  if (!run) return pause(wait).then(() => undefined);
  try {
    while (await unlessAborted(run.next(), wait));
  } finally {
    run.close();
  }
  let receipt = run.message().metadata;
  while (isActive(receipt.status)) {
    await pause(wait);
    receipt = (await chat.details(run.runId)).receipt;
  }
  return receipt;
}

export async function follow(chat: ChatCommands, begin: () => Promise<RunStream>, wait: AbortSignal) {
  for (;;) {
    wait.throwIfAborted();
    const run = await begin().catch(unlessBusy);
    if (run) return run;
    const before = await endOfRunning(chat, wait);
    if (before?.reason === "user") throw abortError("The run that this message was to follow was stopped.");
  }
}

/** `joined`: the run is another call's, which the text has reached. */
export async function steer(chat: ChatCommands, text: string, begin: () => Promise<RunStream>, wait: AbortSignal) {
  for (;;) {
    wait.throwIfAborted();
    const own = await begin().catch(unlessBusy);
    if (own) return { run: own, joined: false };
    // Watched first, so that the run cannot end unseen between the two.
    const run = await chat.watch();
    try {
      wait.throwIfAborted();
      if (run && (await chat.steer(text, run.runId).catch(unlessBusy))) return { run, joined: true };
    } catch (error) {
      run?.close();
      throw error;
    }
    run?.close();
    await pause(wait);
  }
}
