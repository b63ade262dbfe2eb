// A chat as its reader has it: the selected branch, by pages.
import { findLatestLeaf, loadAlternatives, moveHead } from "../../db/chat-rows.ts";
import { loadBranch, type StoredRun } from "../../db/read-runs.ts";
import { inputOf } from "../../log/given.ts";
import { toDetails } from "../../log/receipt.ts";
import { allCalls } from "../../log/sub-agents.ts";
import { toMessages } from "../../log/transcript.ts";
import { chatDeleted, Refusal } from "../../protocol/errors.ts";
import type { ChatMessage, RunDetails, Transcript } from "../../protocol/messages.ts";
import { isAbandoned, loadLive } from "../ownership/non-owner.ts";
import type { Scope } from "../runtime.ts";
import { busy, noSuchRun, requireChat, requireIdle, requireRun } from "./chat-access.ts";

type Page = { limit?: number; before?: string };

async function loadEnough(scope: Scope, headKey: string, { limit, before }: Page): Promise<StoredRun[]> {
  const { runtime, chatId } = scope;
  const branch = await (limit !== undefined && before === undefined
    ? loadBranch(runtime.database, headKey, { limit: Math.ceil(limit / 2) })
    : runtime.branches.load(chatId, headKey));
  const head = branch.at(-1);
  // It was deleted since its row was read. An empty transcript would make it look like a new chat.
  if (!head) throw chatDeleted();
  return isAbandoned(runtime, head) ? branch.with(-1, await loadLive(scope, head.key)) : branch;
}

/** Each run is two messages, so message `n` belongs to run `n / 2`. */
function placeOf(branch: StoredRun[], messageId: string): number {
  const index = branch.findLastIndex(({ run }) => run.id === messageId || run.message.id === messageId);
  if (index < 0) throw new Refusal("not-found", "The message named by `before` is not on this chat's selected branch.");
  return index * 2 + (branch[index]?.run.id === messageId ? 1 : 0);
}

export async function transcript(scope: Scope, page: Page = {}): Promise<Transcript> {
  const { title, pinned, archived, projectId, options, headKey } = await requireChat(scope);
  const [branch, alternatives] = await Promise.all([
    headKey ? loadEnough(scope, headKey, page) : [],
    loadAlternatives(scope.runtime.database, scope.chatId),
  ]);
  const end = page.before === undefined ? branch.length * 2 : placeOf(branch, page.before);
  const start = Math.max(0, end - (page.limit ?? end));
  const runs = branch.slice(Math.floor(start / 2), Math.ceil(end / 2)).map(({ run }) => run);
  const shown = new Set(runs.map(({ id }) => id));
  return {
    id: scope.chatId,
    title,
    pinned,
    ...(archived && { archived }),
    ...(projectId && { projectId }),
    options,
    messages: runs.flatMap(toMessages).slice(start % 2, (start % 2) + end - start),
    hasMore: start > 0 || Boolean(branch[0]?.parentKey),
    branches: Object.fromEntries(
      alternatives.flatMap((ids) => ids.filter((id) => shown.has(id)).map((id) => [id, ids])),
    ),
  };
}

export async function selectBranch(scope: Scope, runId: string): Promise<void> {
  const { runtime, chatId } = scope;
  const chat = await requireChat(scope);
  const leaf = await findLatestLeaf(runtime.database, chatId, runId);
  if (!leaf || !chat.headKey) throw noSuchRun();
  const isShown = (await runtime.branches.load(chatId, chat.headKey)).some(({ run }) => run.id === runId);
  if (isShown) return;
  await requireIdle(scope, chat);
  if (!(await moveHead(runtime.database, chatId, chat.headKey, leaf))) throw busy();
}

export async function runDetails(scope: Scope, runId: string): Promise<RunDetails> {
  const { run, parentKey } = await requireRun(scope, await requireChat(scope), runId);
  const earlier = parentKey ? await loadBranch(scope.runtime.database, parentKey) : [];
  return { ...toDetails(run), given: inputOf([...earlier.map((stored) => stored.run), run]) };
}

export async function subAgentMessages(scope: Scope, runId: string, callId: string): Promise<ChatMessage[]> {
  const { run } = await requireRun(scope, await requireChat(scope), runId);
  const child = allCalls(run).find(({ request }) => request.id === callId)?.child;
  if (!child) throw new Refusal("not-found", "That run has no such sub-agent.");
  return toMessages(child);
}
