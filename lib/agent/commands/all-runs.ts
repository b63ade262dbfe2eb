// All of one person's runs at once, on every replica.
import { activeRunsOf } from "../../db/chat-rows.ts";
import { loadRuns } from "../../db/read-runs.ts";
import { waitingIn } from "../../log/sub-agents.ts";
import { isRefusal } from "../../protocol/errors.ts";
import type { Waiting } from "../../protocol/waiting.ts";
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

export async function waiting({ database, attempts }: Runtime, userId: string): Promise<Waiting> {
  const active = await activeRunsOf(database, userId);
  // The logs of this process's own runs are in memory.
  const runs = new Map([...attempts.values()].map(({ stored }) => [stored.key, stored.run]));
  const elsewhere = active.map(({ key }) => key).filter((key) => !runs.has(key));
  if (elsewhere.length > 0) for (const { key, run } of await loadRuns(database, elsewhere)) runs.set(key, run);
  return {
    waiting: active.flatMap(({ key, chatId, title, runId }) => {
      const run = runs.get(key);
      return run ? waitingIn(run).map((call) => ({ chatId, title, runId, ...call })) : [];
    }),
    running: active.filter(({ status }) => status === "running").length,
  };
}
