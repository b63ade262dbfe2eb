// Cancelling a run, wherever it is owned.
import { loadChat } from "../../db/chat-rows.ts";
import type { StoredRun } from "../../db/read-runs.ts";
import { throughOutage } from "../../db/through-outage.ts";
import { requestCancel, settle } from "../../log/decisions.ts";
import type { Run } from "../../log/run.ts";
import type { OnDisconnect } from "../../protocol/messages.ts";
import type { CancelReason } from "../../protocol/receipt.ts";
import { pollFor } from "../../util/poll-for.ts";
import type { AttemptOptions } from "../agent.ts";
import type { Runtime, Scope } from "../runtime.ts";
import type { Feed } from "../streams/feed.ts";
import { decideAsNonOwner, loadLive, takeAndSettle, type Where } from "./non-owner.ts";

/** Enough for another replica to notice, and to give a tool its grace. One that takes longer is frozen or dead. */
const OWNER_PATIENCE_MS = 1100;

/** Resolves with the run once it has ended, in this way or another. */
export async function cancelRun(where: Where, key: string, reason: CancelReason): Promise<StoredRun> {
  const attempt = where.runtime.attempts.get(where.chatId);
  if (attempt?.stored.key === key) {
    // Abort first and store second: the model's connection never waits for the database.
    attempt.cancel(reason);
    await attempt.done;
    if (attempt.run.end && !attempt.isLost) return attempt.stored;
  }
  return cancelThroughLog(where, key, reason);
}

/** `check` sees the state on which the cancellation is decided, and may refuse. */
export async function cancelThroughLog(
  where: Where,
  key: string,
  reason: CancelReason,
  check?: (run: Run) => void,
): Promise<StoredRun> {
  const asked = await decideAsNonOwner(where, key, ({ run, owner }) => {
    check?.(run);
    return owner ? requestCancel(run, reason) : settle(run, { status: "cancelled", reason }, Date.now());
  });
  if (!asked.owner) return asked;
  const ended = await pollFor(OWNER_PATIENCE_MS, async () => {
    const stored = await loadLive(where, key);
    return stored.run.end && stored;
  });
  return ended ?? takeAndSettle(where, key, asked.owner, true);
}

/** Lets the caller's signal and deadline cancel the run, until it ends or blocks. */
export function bindCaller(scope: Scope, feed: Feed, options: AttemptOptions, usualOnDisconnect: OnDisconnect): void {
  const { signal, timeoutMs, credential, abortMeans = "aborted" } = options;
  const client = { scope, onDisconnect: usualOnDisconnect, runId: feed.run.id, credential, stop: () => cancel("user") };
  scope.runtime.clients.add(client);
  const cancel = (reason: CancelReason): void => {
    release();
    // The owner may be another replica that still has the database, and nobody is left to ask a second time.
    const leaseMs = scope.runtime.settings.leaseSeconds * 1000;
    throughOutage(
      leaseMs,
      () => cancelRun(scope, feed.stored.key, reason),
      () => scope.runtime.closing,
    ).catch((error: unknown) => scope.runtime.observer.onError("cancelling a run", error));
  };
  const onAbort = (): void => {
    if (abortMeans === "disconnected" && (options.onDisconnect ?? client.onDisconnect) === "continue") return;
    cancel((signal?.reason as Error | undefined)?.name === "TimeoutError" ? "timeout" : abortMeans);
  };
  // A timer of our own: on Node 20, a timeout signal inside `AbortSignal.any` can be collected before it fires.
  const timer = timeoutMs === undefined ? undefined : setTimeout(cancel, timeoutMs, "timeout");
  const releaseIfOver = (): void => {
    if (feed.run.status !== "running" || feed.isDetached) release();
  };
  const unsubscribe = feed.subscribe(releaseIfOver);
  function release(): void {
    unsubscribe();
    scope.runtime.clients.delete(client);
    clearTimeout(timer);
    signal?.removeEventListener("abort", onAbort);
  }
  if (signal?.aborted) onAbort();
  else signal?.addEventListener("abort", onAbort, { once: true });
  releaseIfOver();
}

export function stopOwn(runtime: Runtime, credential: string | undefined, chatId?: string, runId?: string): void {
  for (const client of runtime.clients) {
    const isOwn = credential !== undefined && client.credential === credential;
    if (isOwn && (chatId ?? client.scope.chatId) === client.scope.chatId && (runId ?? client.runId) === client.runId)
      client.stop();
  }
}

/** Done when the choice changes, so that a disconnect never has to wait for the database. */
export async function rereadOnDisconnect(runtime: Runtime, userId: string): Promise<void> {
  for (const client of [...runtime.clients].filter(({ scope }) => scope.userId === userId)) {
    const [chat, profile] = await Promise.all([
      loadChat(runtime.database, client.scope.chatId),
      runtime.profile(userId),
    ]);
    client.onDisconnect = chat?.options.onDisconnect ?? profile.onDisconnect;
  }
}
