import { randomUUID } from "node:crypto";
import { placeAtStart } from "../log/chunks.ts";
import { acceptSteer } from "../log/decisions.ts";
import { toDetails } from "../log/receipt.ts";
import { Refusal } from "../protocol/errors.ts";
import { answer } from "./answer.ts";
import { BranchCache } from "./branch-cache.ts";
import { rereadOnDisconnect } from "./cancel.ts";
import { checkTextSize, requireChat, requireRun } from "./chat-access.ts";
import type { Agent, ChatCommands, RunStream } from "./commands.ts";
import { compact } from "./compact.ts";
import { DeltaWriter } from "./delta-writer.ts";
import { follow } from "./follow.ts";
import { keepLeases, settleAbandonedRuns } from "./lease-keeper.ts";
import { decideOutside, loadLive } from "./outside.ts";
import { prompt } from "./prompt.ts";
import { selectBranch, transcript } from "./read-chat.ts";
import { streamOf } from "./run-stream.ts";
import type { AgentParts, Runtime, Scope } from "./runtime.ts";
import { stop } from "./stop.ts";
import { pollFor } from "./waits.ts";

const CLOSE_PATIENCE_MS = 3000;

async function watch(scope: Scope): Promise<RunStream | undefined> {
  const { activeKey } = await requireChat(scope);
  const stored = activeKey ? await loadLive(scope, activeKey) : undefined;
  if (stored?.kind !== "turn" || stored.run.status !== "running") return undefined;
  // The owner of a held call may not have heard yet that it was answered.
  await scope.runtime.attempts.get(scope.chatId)?.refresh();
  return streamOf(follow(scope, stored), placeAtStart());
}

async function steer(scope: Scope, text: string, runId?: string): Promise<{ runId: string }> {
  if (!text.trim()) throw new Refusal("malformed", "The text is empty.");
  checkTextSize(scope.runtime, text);
  const { key, kind, run } = await requireRun(scope, await requireChat(scope), runId);
  if (kind !== "turn")
    throw new Refusal("conflict", "This chat is being summarised. Send the text when that has ended.");
  await decideOutside(scope, key, (stored) => acceptSteer(stored.run, { id: randomUUID(), text }));
  return { runId: run.id };
}

function commandsFor(scope: Scope): ChatCommands {
  return {
    prompt: (input, options) => prompt(scope, input, options),
    answer: (answers, options) => answer(scope, answers, options),
    watch: () => watch(scope),
    stop: (runId) => stop(scope, runId),
    steer: (text, runId) => steer(scope, text, runId),
    compact: (options) => compact(scope, options),
    transcript: (page) => transcript(scope, page),
    select: (runId) => selectBranch(scope, runId),
    details: async (runId) => toDetails((await requireRun(scope, await requireChat(scope), runId)).run),
  };
}

export function startAgent(parts: AgentParts): Agent {
  const runtime: Runtime = {
    ...parts,
    chatModels: parts.chatModels ?? parts.models,
    observer: parts.observer ?? { settled() {}, trouble() {} },
    attempts: new Map(),
    tokens: new Set(),
    titles: new Map(),
    callers: new Set(),
    deltas: new DeltaWriter(parts.database, parts.settings.leaseSeconds * 1000, (error) =>
      runtime.observer.trouble("storing text", error),
    ),
    branches: new BranchCache(parts.database),
    closing: false,
  };
  const stopKeeping = keepLeases(runtime);
  // If this fails, the keeper's next round does it and reports.
  const swept = settleAbandonedRuns(runtime).catch(() => {});

  return {
    chat: (chatId, userId) => commandsFor({ runtime, chatId, userId }),
    rereadOnDisconnect: (userId) => rereadOnDisconnect(runtime, userId),
    async close() {
      runtime.closing = true;
      for (const title of runtime.titles.values()) title.abort();
      for (const attempt of runtime.attempts.values()) attempt.cancel("shutdown");
      await pollFor(CLOSE_PATIENCE_MS, () => runtime.tokens.size === 0);
      const stuck = [...runtime.attempts.values()];
      for (const attempt of stuck) attempt.lose();
      await Promise.all([swept, ...stuck.map(({ done }) => done)]);
      stopKeeping();
    },
  };
}
