// What commands look up and check before they act.
import { type ChatState, loadChat, wasDeleted } from "../../db/chat-rows.ts";
import { loadRunById, type StoredRun } from "../../db/read-runs.ts";
import { chatDeleted, noSuchChat, Refusal } from "../../protocol/errors.ts";
import { Id } from "../../protocol/ids.ts";
import { isAbandoned, loadLive } from "../ownership/non-owner.ts";
import type { Runtime, Scope } from "../runtime.ts";

export const noSuchRun = (): Refusal => new Refusal("not-found", "This chat has no such run.");
export const busy = (): Refusal =>
  new Refusal("conflict", "This chat has a run going. Stop it, steer it, or wait for it to end.");

export function checkId(what: string, id: string): void {
  const { error } = Id.safeParse(id);
  if (error) throw new Refusal("malformed", `The ${what} id is invalid: ${error.issues[0]?.message}.`);
}

export function checkTextSize({ settings }: Runtime, text: string): void {
  const bytes = Buffer.byteLength(text);
  const limit = settings.limits.messageBytes;
  if (bytes > limit)
    throw new Refusal("too-large", `The text has ${bytes} bytes, and may have ${limit}. Attach it as a file.`);
}

/** `undefined` if the id is free. */
export async function findChat(
  { runtime, chatId, userId }: Scope,
  ifAnothers = noSuchChat,
): Promise<ChatState | undefined> {
  checkId("chat", chatId);
  const chat = await loadChat(runtime.database, chatId);
  if (chat && chat.userId !== userId) throw ifAnothers();
  return chat;
}

export async function requireChat(scope: Scope): Promise<ChatState> {
  const chat = await findChat(scope);
  if (chat) return chat;
  throw (await wasDeleted(scope.runtime.database, scope.chatId, scope.userId)) ? chatDeleted() : noSuchChat();
}

/** The run with this id, or without one the chat's active run, or else its latest. */
export async function findRun(scope: Scope, chat: ChatState, runId?: string): Promise<StoredRun | undefined> {
  if (runId === undefined) {
    const key = chat.activeKey ?? chat.headKey;
    return key ? loadLive(scope, key) : undefined;
  }
  const stored = Id.safeParse(runId).success
    ? await loadRunById(scope.runtime.database, scope.chatId, runId)
    : undefined;
  return stored && isAbandoned(scope.runtime, stored) ? loadLive(scope, stored.key) : stored;
}

export async function requireRun(scope: Scope, chat: ChatState, runId?: string): Promise<StoredRun> {
  const stored = await findRun(scope, chat, runId);
  if (!stored) throw noSuchRun();
  return stored;
}

/** Refuses while the chat has a run that is running or blocked. */
export async function requireIdle(scope: Scope, chat: ChatState): Promise<void> {
  if (chat.activeKey && !(await loadLive(scope, chat.activeKey)).run.end) throw busy();
}
