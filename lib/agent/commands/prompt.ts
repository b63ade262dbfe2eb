// A user's message starts a run.
import { randomUUID } from "node:crypto";
import type { ChatState } from "../../db/chat-rows.ts";
import { beginInProject } from "../../db/project-rows.ts";
import { cursorAtStart } from "../../log/chunks.ts";
import type { UserMessage } from "../../log/events.ts";
import { foldRun } from "../../log/run.ts";
import { type ChatOptions, withChanges, withDefaults } from "../../protocol/chat-options.ts";
import { chatIdTaken, isRefusal, Refusal } from "../../protocol/errors.ts";
import type { Profile } from "../../protocol/providers.ts";
import { pollFor } from "../../util/poll-for.ts";
import type { AttemptOptions, Prompt, RunStream } from "../agent.ts";
import type { Job } from "../loop/job.ts";
import { runLoop, setUpAhead } from "../loop/loop.ts";
import { admitRun } from "../loop/metering.ts";
import { firstTitle } from "../loop/titles.ts";
import type { Attempt } from "../ownership/attempt.ts";
import { bindCaller, cancelThroughLog } from "../ownership/cancel.ts";
import { loadLive } from "../ownership/non-owner.ts";
import { checkRoomForRun, claimNew, supervise } from "../ownership/supervise.ts";
import type { Acceptance, Scope } from "../runtime.ts";
import { stamp } from "../streams/feed.ts";
import { streamOf } from "../streams/run-stream.ts";
import { withAbridgedFiles } from "./attachments.ts";
import { busy, checkId, checkTextSize, findChat, findRun, requireChat } from "./chat-access.ts";
import { firstEvents, gatherNotes, optionChanges, placeIn, toUserMessage } from "./new-turn.ts";

/** A client may drop its stream and send its next message so fast that the message arrives first. */
const OVERTAKE_MS = 150;

const hasFiles = ({ parts }: Prompt["message"]): boolean => parts.some(({ type }) => type === "file");

function checkPrompt(scope: Scope, { runId, message, regenerate }: Prompt): void {
  checkId("chat", scope.chatId);
  if (runId !== undefined) checkId("run", runId);
  const text = message.parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  checkTextSize(scope.runtime, text);
  if (!regenerate && !text.trim() && !hasFiles(message)) {
    throw new Refusal("malformed", "The message is empty. It needs text or a file.");
  }
}

/** Gives the key of a blocked run, which the new one will supersede. Refuses if one is running, and not on its way out. */
async function findBlockedRun(scope: Scope, chat: ChatState | undefined): Promise<string | undefined> {
  const key = chat?.activeKey;
  if (!key) return undefined;
  const { run } = await loadLive(scope, key);
  if (run.status !== "running") return run.status === "blocked" ? key : undefined;
  const attempt = scope.runtime.attempts.get(scope.chatId);
  const isLeaving = await pollFor(OVERTAKE_MS, async () => {
    const now = (await loadLive(scope, key)).run;
    return attempt?.signal.aborted || now.cancelRequest || now.status === "cancelled";
  });
  if (!isLeaving) throw busy();
  await attempt?.done;
  await cancelThroughLog(scope, key, "superseded");
  return undefined;
}

/** `undefined` if the message is to make it. */
async function chatFor(scope: Scope, { existing, projectId }: Prompt): Promise<ChatState | undefined> {
  const { runtime, userId, chatId } = scope;
  const chat = await (existing ? requireChat(scope) : findChat(scope, chatIdTaken));
  if (!projectId || chat?.headKey) return chat;
  await runtime.database.transaction((tx) => beginInProject(tx, userId, chatId, projectId));
  return findChat(scope, chatIdTaken);
}

/** A message that is probably a chat's first is stored without a look at the chat, and its first token comes sooner. */
function seemsNew({ runtime, chatId }: Scope, { existing, projectId, replaces, message }: Prompt): boolean {
  const isPlain = !existing && !projectId && replaces === undefined && !hasFiles(message);
  return isPlain && !runtime.recentChats.has(chatId);
}

type Start = {
  input: Prompt;
  chat: ChatState | undefined;
  profile: Profile;
  blockedKey: string | undefined;
  /** The message, if its files have been read already. */
  message?: UserMessage;
};

type Accepted = { attempt: Attempt; options: ChatOptions; work(): Promise<void> };

/** Reads the message's files, and stores its run. */
async function accept(scope: Scope, runId: string, start: Start, signal?: AbortSignal): Promise<Accepted> {
  const { runtime, chatId, userId } = scope;
  const { input, chat, profile, blockedKey } = start;
  const expectedHead = chat?.headKey;
  const { earlier, replaced } = placeIn(expectedHead ? await runtime.branches.load(chatId, expectedHead) : [], input);
  if (input.regenerate && !replaced) checkPrompt(scope, { ...input, regenerate: false });
  const stored = chat?.options ?? withDefaults({});
  const turn = { chatId, userId, profile, options: stored, earlier: earlier.map(({ run }) => run), depth: 0, signal };
  const changes = optionChanges(runtime, turn, input);
  const options = withChanges(stored, changes);
  const asker = { ...scope, profile, chat: { options } };
  await admitRun(asker, signal);
  if (blockedKey || hasFiles(input.message)) await checkRoomForRun(scope);
  signal?.throwIfAborted();
  const known = input.regenerate && replaced ? replaced.run.message : start.message;
  const message =
    known ?? (await withAbridgedFiles(asker, await toUserMessage(scope, input.message, earlier, signal), signal));
  signal?.throwIfAborted();
  if (blockedKey) {
    const superseded = await cancelThroughLog(scope, blockedKey, "superseded", ({ status }) => {
      if (status === "running") throw busy();
    });
    if (earlier.at(-1)?.key === blockedKey) turn.earlier[earlier.length - 1] = superseded.run;
  }

  const notes = await gatherNotes(runtime, { ...turn, options, projectId: chat?.projectId }, input.timeZone);
  const run = foldRun(runId, stamp(firstEvents(message, notes, replaced, input.regenerate)));
  const chatNow = { options, titled: chat?.titled ?? false };
  const jobOf = (attempt: Attempt): Job => ({ ...scope, attempt, profile, chat: chatNow, earlier: turn.earlier });
  let setup: ReturnType<typeof setUpAhead>;
  try {
    const attempt = await claimNew(
      scope,
      { key: randomUUID(), parentKey: earlier.at(-1)?.key ?? null, kind: "turn", run },
      { title: firstTitle(message), options: changes, expectedHead, fileEdits: chat?.fileEdits },
      (early) => {
        setup = setUpAhead(jobOf(early));
      },
    );
    return { attempt, options, work: () => runLoop(jobOf(attempt), setup) };
  } catch (error) {
    const now = chat && isRefusal(error) && error.code === "conflict" ? await findChat(scope) : undefined;
    if (!now || now.headKey !== expectedHead || now.fileEdits === chat?.fileEdits) throw error;
    // A person's edit or Undo got in first. The run has to see it, and the model to be told.
    return accept(scope, runId, { input, chat: now, profile, blockedKey: undefined, message }, signal);
  }
}

async function checkChat(scope: Scope, start: Omit<Start, "blockedKey">): Promise<Start> {
  const { input, chat } = start;
  const blockedKey = await findBlockedRun(scope, chat);
  if (chat && input.runId && (await findRun(scope, chat, input.runId))) {
    throw new Refusal("conflict", "This chat already has a run with that id.");
  }
  return { ...start, blockedKey };
}

export async function prompt(scope: Scope, input: Prompt, options: AttemptOptions = {}): Promise<RunStream> {
  const { runtime, userId } = scope;
  // Guard 1: a caller who has left starts nothing. `accept` asks again after its waits.
  options.signal?.throwIfAborted();
  checkPrompt(scope, input);
  runtime.lastMessage.at = performance.now();
  const [chat, profile] = await Promise.all([
    seemsNew(scope, input) ? undefined : chatFor(scope, input),
    runtime.profile(userId),
    runtime.meter.prepare(userId),
  ]);
  const start = await checkChat(scope, { input, chat, profile });

  const runId = input.runId ?? randomUUID();
  const accepting = accept(scope, runId, start, options.signal).catch(async (error: unknown) => {
    // A chat that was taken for new may be there, and then the refusal says nothing about it.
    const found = !chat && isRefusal(error) && (await findChat(scope, chatIdTaken));
    if (!found) throw error;
    return accept(scope, runId, await checkChat(scope, { input, chat: found, profile }), options.signal);
  });
  const starting = accepting.then(({ attempt, options: chosen, work }) => {
    runtime.recentChats.set(scope.chatId, true);
    // Stop keeps the message, as it would have a moment later, and the model never hears of it.
    if (acceptance.isStopped) attempt.cancel("user");
    supervise(scope, attempt, work);
    bindCaller(scope, attempt, options, chosen.onDisconnect ?? profile.onDisconnect);
    return streamOf(attempt, cursorAtStart());
  });
  const over = starting.catch(() => {}).then(() => runtime.accepting.delete(acceptance));
  const acceptance: Acceptance = { scope, runId, isStopped: false, over };
  runtime.accepting.add(acceptance);
  return starting;
}
