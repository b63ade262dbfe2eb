// All of one person's runs at once, on every replica.
import { type ActiveRun, activeRunsOf } from "../../db/chat-rows.ts";
import { loadRuns } from "../../db/read-runs.ts";
import type { Run } from "../../log/run.ts";
import { waitingIn } from "../../log/sub-agents.ts";
import { isRefusal } from "../../protocol/errors.ts";
import type { ActiveRuns, Waiting } from "../../protocol/waiting.ts";
import type { Runtime } from "../runtime.ts";
import { stop } from "./stop.ts";

/** Resolves, with their number, once they have all ended. Blocked runs end too. */
export async function stopAll(runtime: Runtime, userId: string): Promise<number> {
  const stopping = new Map<string, Promise<boolean>>();
  function stopRun(chatId: string, runId: string): void {
    const key = `${chatId} ${runId}`;
    if (stopping.has(key)) return;
    const stopped = stop({ runtime, chatId, userId }, runId).then(
      ({ reason }) => reason === "user",
      (error: unknown) => (isRefusal(error, "not-found") ? false : Promise.reject(error)),
    );
    // It is awaited only after the query below, and must not count as unhandled meanwhile.
    stopped.catch(() => {});
    stopping.set(key, stopped);
  }
  // This process's own come first, so that their models never wait for the database.
  for (const [chatId, attempt] of runtime.attempts) if (attempt.userId === userId) stopRun(chatId, attempt.run.id);
  for (const { scope, runId } of runtime.accepting) if (scope.userId === userId) stopRun(scope.chatId, runId);
  for (const { chatId, runId } of await activeRunsOf(runtime.database, userId)) stopRun(chatId, runId);
  return (await Promise.all(stopping.values())).filter(Boolean).length;
}

/** By key. A run that is gone is left out. */
async function logsOf({ database, attempts }: Runtime, wanted: ActiveRun[]): Promise<Map<string, Run>> {
  const runs = new Map<string, Run>();
  for (const { key, chatId, length } of wanted) {
    // The logs of this process's own runs are in memory.
    const own = attempts.get(chatId)?.stored;
    if (own?.key === key && own.run.events.length >= length) runs.set(key, own.run);
  }
  const elsewhere = wanted.map(({ key }) => key).filter((key) => !runs.has(key));
  if (elsewhere.length > 0) for (const { key, run } of await loadRuns(database, elsewhere)) runs.set(key, run);
  return runs;
}

export async function waiting(runtime: Runtime, userId: string): Promise<Waiting> {
  const active = await activeRunsOf(runtime.database, userId);
  const runs = await logsOf(runtime, active);
  return {
    waiting: active.flatMap(({ key, chatId, title, runId }) => {
      const run = runs.get(key);
      return run ? waitingIn(run).map((call) => ({ chatId, title, runId, ...call })) : [];
    }),
    running: active.filter(({ status }) => status === "running").length,
  };
}

/** One query, and a second only for the logs that are not in this process and have grown since they were counted. */
export async function activeRuns(runtime: Runtime, userId: string): Promise<ActiveRuns> {
  const { database, waitingCounts } = runtime;
  const active = await activeRunsOf(database, userId);
  const grown = active.filter(({ key, length }) => waitingCounts.get(key)?.length !== length);
  for (const [key, run] of await logsOf(runtime, grown))
    waitingCounts.set(key, { length: run.events.length, count: waitingIn(run).length });
  return {
    runs: active.map(({ key, chatId, runId, status, length }) => ({
      chatId,
      status,
      waiting: waitingCounts.get(key)?.count ?? 0,
      version: `${runId} ${length}`,
    })),
  };
}
