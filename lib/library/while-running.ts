// A prompt that meets a running run: it steers that run, or follows it.
import { setTimeout as sleep } from "node:timers/promises";
import type { ChatCommands, RunStream } from "../agent/agent.ts";
import { isRefusal } from "../protocol/errors.ts";
import { isActive, type Receipt } from "../protocol/receipt.ts";
import { unlessAborted } from "../util/unless-aborted.ts";
import { abortError } from "./lanes.ts";

/** A compaction and a blocked run have no stream to wait on. */
const POLL_MS = 200;

function unlessBusy(error: unknown): undefined {
  if (isRefusal(error, "conflict")) return undefined;
  throw error;
}

export function unlessNew(error: unknown): undefined {
  if (isRefusal(error, "not-found")) return undefined;
  throw error;
}

const pause = (wait: AbortSignal): Promise<void> => unlessAborted(sleep(POLL_MS), wait);

type Entered = { run: RunStream; joined: boolean };

/** Gives the run that is running, or else begins the call's own. `undefined`: the chat is busy in another way. */
export type Enter = () => Promise<Entered | undefined>;

export async function watchOrBegin(chat: ChatCommands, begin: () => Promise<RunStream>): ReturnType<Enter> {
  const running = await chat.watch().catch(unlessNew);
  const run = running ?? (await begin().catch(unlessBusy));
  return run && { run, joined: run === running };
}

/** The run's receipt once it has ended. A blocked run has not: a new message would supersede it. */
async function endOf(run: RunStream, chat: ChatCommands, wait: AbortSignal): Promise<Receipt> {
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

export async function follow(chat: ChatCommands, enter: Enter, wait: AbortSignal): Promise<RunStream> {
  for (;;) {
    wait.throwIfAborted();
    const entered = await enter();
    if (!entered) await pause(wait);
    else if (!entered.joined) return entered.run;
    else if ((await endOf(entered.run, chat, wait)).reason === "user")
      throw abortError("The run that this message was to follow was stopped.");
  }
}

/** `joined`: the run is another call's, which the text has reached. */
export async function steer(chat: ChatCommands, text: string, enter: Enter, wait: AbortSignal): Promise<Entered> {
  for (;;) {
    wait.throwIfAborted();
    // Watched first, so that the run cannot end unseen between the two.
    const entered = await enter();
    if (entered && !entered.joined) return entered;
    try {
      wait.throwIfAborted();
      if (entered && (await chat.steer(text, entered.run.runId).catch(unlessBusy))) return entered;
    } catch (error) {
      entered?.run.close();
      throw error;
    }
    entered?.run.close();
    await pause(wait);
  }
}
