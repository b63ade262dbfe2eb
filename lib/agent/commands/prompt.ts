// A user's message starts a run.
import { randomUUID } from "node:crypto";
import type { ChatState } from "../../db/chat-rows.ts";
import type { StoredRun } from "../../db/read-runs.ts";
import { cursorAtStart } from "../../log/chunks.ts";
import type { EventBody, UserMessage, UserPart } from "../../log/events.ts";
import { foldRun } from "../../log/run.ts";
import { changesIn, withChanges } from "../../protocol/chat-options.ts";
import { Refusal } from "../../protocol/errors.ts";
import type { FileRef } from "../../protocol/files.ts";
import { pollFor } from "../../util/poll-for.ts";
import type { AttemptOptions, Prompt, RunStream } from "../agent.ts";
import { runLoop } from "../loop/loop.ts";
import { firstTitle } from "../loop/titles.ts";
import { bindCaller, cancelThroughLog } from "../ownership/cancel.ts";
import { loadLive } from "../ownership/non-owner.ts";
import { checkRoomForRun, claimNew, supervise } from "../ownership/supervise.ts";
import type { Scope } from "../runtime.ts";
import { stamp } from "../streams/feed.ts";
import { streamOf } from "../streams/run-stream.ts";
import { busy, checkId, checkTextSize, findChat, findRun } from "./chat-access.ts";

/** A client may drop its stream and send its next message so fast that the message arrives first. */
const OVERTAKE_MS = 150;

function checkPrompt(scope: Scope, { runId, message, regenerate }: Prompt): void {
  if (runId !== undefined) checkId("run", runId);
  const text = message.parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  checkTextSize(scope.runtime, text);
  if (!regenerate && !text.trim() && !message.parts.some(({ type }) => type === "file")) {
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

/** The runs that go before the new one, and the one that it replaces. */
function placeIn(
  branch: StoredRun[],
  { replaces, regenerate, message }: Prompt,
): { earlier: StoredRun[]; replaced?: StoredRun } {
  if (replaces === undefined) return { earlier: branch };
  const index = branch.findLastIndex(({ run }) => run.id === replaces || run.message.id === replaces);
  if (index >= 0) return { earlier: branch.slice(0, index), replaced: branch[index] };
  // A client also regenerates to send again a message that never arrived.
  if (regenerate && replaces === message.id) return { earlier: branch };
  throw new Refusal("not-found", "The message to replace is not on this chat's selected branch.");
}

async function toUserMessage(
  { runtime, userId }: Scope,
  { id, parts }: Prompt["message"],
  earlier: StoredRun[],
): Promise<UserMessage> {
  const inputs = parts.filter((part) => part.type === "file");
  const files = inputs.length > 0 ? await runtime.files.accept(userId, inputs) : [];
  // An id names one message of a branch, for edits and for paging.
  const isFree = id !== undefined && !earlier.some(({ run }) => run.message.id === id || run.id === id);
  return {
    id: isFree ? id : randomUUID(),
    parts: parts.map(
      (part): UserPart =>
        part.type === "text"
          ? { type: "text", text: part.text }
          : { type: "file", file: files[inputs.indexOf(part)] as FileRef },
    ),
  };
}

function firstEvents(message: UserMessage, replaced: StoredRun | undefined): EventBody[] {
  const started: EventBody = { type: "run.started", message };
  const compaction = replaced?.run.compaction;
  // A summary of older turns holds for the new branch too.
  return compaction && compaction.runId !== replaced.run.id
    ? [started, { type: "history.compacted", ...compaction }]
    : [started];
}

export async function prompt(scope: Scope, input: Prompt, options: AttemptOptions = {}): Promise<RunStream> {
  const { runtime, chatId, userId } = scope;
  // Guard 1: a caller who has left starts nothing. It is asked again after the waits, before each thing that is stored.
  const guard = (): void => options.signal?.throwIfAborted();
  guard();
  checkPrompt(scope, input);
  const [chat, profile] = await Promise.all([findChat(scope), runtime.profile(userId)]);
  const blockedKey = await findBlockedRun(scope, chat);
  await checkRoomForRun(scope);
  if (chat && input.runId && (await findRun(scope, chat, input.runId))) {
    throw new Refusal("conflict", "This chat already has a run with that id.");
  }
  const expectedHead = chat?.headKey ?? null;
  const { earlier, replaced } = placeIn(expectedHead ? await runtime.branches.load(chatId, expectedHead) : [], input);
  if (input.regenerate && !replaced) checkPrompt(scope, { ...input, regenerate: false });
  guard();
  const message =
    input.regenerate && replaced ? replaced.run.message : await toUserMessage(scope, input.message, earlier);
  guard();
  if (blockedKey) {
    const superseded = await cancelThroughLog(scope, blockedKey, "superseded", ({ status }) => {
      if (status === "running") throw busy();
    });
    if (earlier.at(-1)?.key === blockedKey) earlier[earlier.length - 1] = superseded;
  }

  const changes = changesIn(input);
  const chatOptions = withChanges(chat?.options ?? {}, changes);
  const run = foldRun(input.runId ?? randomUUID(), stamp(firstEvents(message, replaced)));
  const attempt = await claimNew(
    scope,
    { key: randomUUID(), parentKey: earlier.at(-1)?.key ?? null, kind: "turn", run },
    { title: firstTitle(message), options: changes, expectedHead },
  );

  supervise(scope, attempt, async () => {
    const files = message.parts.flatMap((part) => (part.type === "file" ? [part.file] : []));
    // Also lets the caller's signal be bound before the first step.
    await (files.length > 0 ? runtime.files.attach(chatId, files) : undefined);
    const titled = chat?.titled ?? false;
    await runLoop({
      ...scope,
      attempt,
      profile,
      chat: { options: chatOptions, titled },
      earlier: earlier.map(({ run }) => run),
    });
  });
  bindCaller(scope, attempt, options, chatOptions.onDisconnect ?? profile.onDisconnect);
  return streamOf(attempt, cursorAtStart());
}
