import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { driverError } from "../db/errors.ts";
import { cursorAtStart } from "../log/chunks.ts";
import { acceptSteer } from "../log/decisions.ts";
import { Refusal } from "../protocol/errors.ts";
import { pollFor } from "../util/poll-for.ts";
import type { Agent, ChatCommands, RunStream } from "./agent.ts";
import { BranchCache } from "./branch-cache.ts";
import { activeRuns, stopAll, waiting } from "./commands/all-runs.ts";
import { answer } from "./commands/answer.ts";
import { checkTextSize, requireChat, requireRun } from "./commands/chat-access.ts";
import { compact } from "./commands/compact.ts";
import { fileVersions, listFiles, saveFile, undo } from "./commands/files.ts";
import { listTools } from "./commands/list-tools.ts";
import { prompt } from "./commands/prompt.ts";
import { runDetails, selectBranch, subAgentMessages, transcript } from "./commands/read-chat.ts";
import { stop } from "./commands/stop.ts";
import { rereadOnDisconnect, stopOwn } from "./ownership/cancel.ts";
import { DeltaWriter } from "./ownership/delta-writer.ts";
import { keepLeases, settleAbandonedRuns } from "./ownership/lease-keeper.ts";
import { decideAsNonOwner, loadLive } from "./ownership/non-owner.ts";
import type { AgentParts, Runtime, Scope } from "./runtime.ts";
import { follow } from "./streams/follow.ts";
import { streamOf } from "./streams/run-stream.ts";

const CLOSE_PATIENCE_MS = 3000;
const MOST_COUNTS_KEPT = 20_000;

async function watch(scope: Scope): Promise<RunStream | undefined> {
  const { activeKey } = await requireChat(scope);
  const stored = activeKey ? await loadLive(scope, activeKey) : undefined;
  if (stored?.kind !== "turn" || stored.run.status !== "running") return undefined;
  // The owner of a held call may not have heard yet that it was answered.
  await scope.runtime.attempts.get(scope.chatId)?.refresh();
  return streamOf(follow(scope, stored), cursorAtStart());
}

async function steer(scope: Scope, text: string, runId?: string): Promise<{ runId: string }> {
  if (!text.trim()) throw new Refusal("malformed", "The text is empty.");
  checkTextSize(scope.runtime, text);
  const { key, kind, run } = await requireRun(scope, await requireChat(scope), runId);
  if (kind !== "turn")
    throw new Refusal("conflict", "This chat is being summarised. Send the text when that has ended.");
  await decideAsNonOwner(scope, key, (stored) => acceptSteer(stored.run, { id: randomUUID(), text }));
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
    subAgent: (runId, callId) => subAgentMessages(scope, runId, callId),
    details: (runId) => runDetails(scope, runId),
    tools: (signal) => listTools(scope, signal),
    files: () => listFiles(scope),
    fileVersions: (name) => fileVersions(scope, name),
    saveFile: (edit, signal) => saveFile(scope, edit, signal),
    undo: (runId, redo) => undo(scope, runId, redo),
  };
}

/** The parts that decide how chats are answered, and hold no state of any run. */
type Configuration = Partial<
  Pick<AgentParts, "settings" | "chatModels" | "tools" | "profile" | "extensions" | "system">
>;

export type StartedAgent = Agent & {
  /** Another agent over the same runs and leases. */
  with(configuration: Configuration): Agent;
};

export function startAgent(parts: AgentParts): StartedAgent {
  const runtime: Runtime = {
    ...parts,
    chatModels: parts.chatModels ?? parts.models,
    observer: {
      onSettled: (run) => parts.observer?.onSettled(run),
      onError: (doing, error) => parts.observer?.onError(doing, driverError(error)),
    },
    attempts: new Map(),
    leaseIds: new Set(),
    titles: new Map(),
    clients: new Set(),
    accepting: new Set(),
    followed: new Set(),
    appendListeners: new Set(),
    deltas: new DeltaWriter(parts.database, parts.settings.leaseSeconds * 1000, (error) =>
      runtime.observer.onError("storing text", error),
    ),
    branches: new BranchCache(parts.database),
    lastMessage: { at: 0 },
    recentChats: new LRUCache({ max: 10_000 }),
    waitingCounts: new LRUCache({ max: MOST_COUNTS_KEPT }),
    closing: false,
  };
  const stopKeeping = keepLeases(runtime);
  // If this fails, the keeper's next round does it and reports.
  const swept = settleAbandonedRuns(runtime).catch(() => {});

  const agent: Agent = {
    chat: (chatId, userId) => commandsFor({ runtime, chatId, userId }),
    stopAll: (userId) => stopAll(runtime, userId),
    waiting: (userId) => waiting(runtime, userId),
    activeRuns: (userId) => activeRuns(runtime, userId),
    stopOwn: (...target) => stopOwn(runtime, ...target),
    rereadOnDisconnect: (userId) => rereadOnDisconnect(runtime, userId),
    onAppended: (listener) => void runtime.appendListeners.add(listener),
    async close() {
      runtime.closing = true;
      for (const title of runtime.titles.values()) title.abort();
      for (const attempt of runtime.attempts.values()) attempt.cancel("shutdown");
      await pollFor(CLOSE_PATIENCE_MS, () => runtime.leaseIds.size === 0);
      const stuck = [...runtime.attempts.values()];
      for (const attempt of stuck) attempt.lose();
      await Promise.all([swept, ...stuck.map(({ done }) => done)]);
      stopKeeping();
    },
  };

  function withConfiguration(configuration: Configuration): Agent {
    // The maps and sets are shared. `closing` is the one value that a copy would not see change.
    const configured: Runtime = {
      ...runtime,
      ...configuration,
      get closing() {
        return runtime.closing;
      },
    };
    return { ...agent, chat: (chatId, userId) => commandsFor({ runtime: configured, chatId, userId }) };
  }
  return { ...agent, with: withConfiguration };
}
