// The life of an attempt: claiming a run, working on it, and letting go of it, however that work ends.

import { randomUUID } from "node:crypto";
import { driverError, isOutage } from "../../db/errors.ts";
import { countOwnedRuns } from "../../db/leases.ts";
import type { StoredRun } from "../../db/read-runs.ts";
import { insertRun, type Lease, type NewRun } from "../../db/write-runs.ts";
import { settle } from "../../log/decisions.ts";
import { toReceipt } from "../../log/receipt.ts";
import { messageOf, Refusal } from "../../protocol/errors.ts";
import type { Ending } from "../../protocol/receipt.ts";
import { atMost } from "../../util/at-most.ts";
import { busy } from "../commands/chat-access.ts";
import type { Scope } from "../runtime.ts";
import { LOST } from "../streams/feed.ts";
import { traced } from "../tracing.ts";
import { Attempt } from "./attempt.ts";
import { takeAndSettle } from "./non-owner.ts";

const LAST_TRY_MS = 1000;

export async function checkRoomForRun({ runtime, userId }: Scope): Promise<void> {
  const limit = runtime.settings.limits.runsPerUser;
  if (limit !== undefined && (await countOwnedRuns(runtime.database, userId)) >= limit) {
    throw new Refusal(
      "rate-limited",
      `You have ${limit} runs going, which is the limit. Stop one, or wait for one to end.`,
    );
  }
}

/** `store` writes the lease to a run and gives that run, or `undefined` if it lost a race. */
export async function claim(
  scope: Scope,
  store: (lease: Lease) => Promise<StoredRun | undefined>,
): Promise<Attempt | undefined> {
  const { runtime, chatId } = scope;
  if (runtime.closing) throw new Refusal("unavailable", "Saywhen is shutting down. Try again in a moment.");
  const lease = { owner: randomUUID(), seconds: runtime.settings.leaseSeconds };
  // No other process can take a run from the embedded database's only one.
  const leaseUntil =
    runtime.database.kind === "embedded" ? Number.POSITIVE_INFINITY : performance.now() + lease.seconds * 1000;
  runtime.leaseIds.add(lease.owner);
  let stored: StoredRun | undefined;
  try {
    stored = await store(lease);
  } finally {
    if (!stored) runtime.leaseIds.delete(lease.owner);
  }
  if (!stored) return undefined;
  const attempt = new Attempt(scope, stored, lease.owner, leaseUntil);
  const displaced = runtime.attempts.get(chatId);
  // The chat had room for a new run, so this learns that its own was ended or deleted.
  displaced?.refresh();
  runtime.attempts.set(chatId, attempt);
  runtime.titles.get(chatId)?.abort();
  if (runtime.closing) attempt.cancel("shutdown");
  return attempt;
}

/** Stores a run that has only just begun, as this process's own. Refuses if the chat has moved on, or is busy. */
export async function claimNew(
  scope: Scope,
  begun: Omit<StoredRun, "owner" | "leaseExpired">,
  chat: Omit<NewRun, "chatId" | "userId" | "stored" | "lease">,
): Promise<Attempt> {
  const { runtime, chatId, userId } = scope;
  const attempt = await claim(scope, async (lease) => {
    const stored: StoredRun = { ...begun, owner: lease.owner, leaseExpired: false };
    return (await insertRun(runtime.database, { ...chat, chatId, userId, stored, lease })) ? stored : undefined;
  });
  if (!attempt) throw busy();
  return attempt;
}

function failureOf({ runtime }: Scope, error: unknown): Ending {
  if ((error as Error | undefined)?.name === "ModelError")
    return { status: "failed", reason: "provider", error: messageOf(error) };
  const cause = driverError(error);
  runtime.observer.onError("running an answer", cause);
  return isOutage(error)
    ? LOST
    : { status: "failed", reason: "lost", error: `Saywhen could not go on: ${messageOf(cause)}` };
}

async function workAndSettle(scope: Scope, attempt: Attempt, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    // Only our own signal says whether it was cancelled: libraries report an abort as all kinds of errors.
    const { ending, at } = attempt.abort ?? { ending: failureOf(scope, error), at: undefined };
    await attempt.decide((run) => settle(run, ending, ending.status === "cancelled" ? at : undefined));
  }
}

function whenLost(attempt: Attempt): Promise<void> {
  return new Promise((resolve) => {
    attempt.subscribe(() => attempt.isLost && resolve());
  });
}

/** Tells the attempt's readers how the log says that the run ended, or if it cannot be read, that it is lost. */
async function giveUp(scope: Scope, attempt: Attempt): Promise<void> {
  const verdict = takeAndSettle(scope, attempt.stored.key, attempt.owner, true).catch(() => undefined);
  const stored = await atMost(LAST_TRY_MS, verdict);
  if (stored) attempt.stored = stored;
  else attempt.endUncommitted();
}

/** Runs `work` in the background. If it throws, or the attempt is cancelled, the run is settled here. */
export function supervise(scope: Scope, attempt: Attempt, work: () => Promise<void>): void {
  const { runtime, chatId } = scope;
  const runId = attempt.run.id;
  attempt.done = traced("run", { "saywhen.chat.id": chatId, "saywhen.run.id": runId }, async (span) => {
    const working = workAndSettle(scope, attempt, work).catch((error: unknown) => {
      if (!attempt.isLost) runtime.observer.onError("storing a run", driverError(error));
      attempt.lose();
    });
    // A lost attempt may be stuck in a query that nothing answers.
    await Promise.race([working, whenLost(attempt)]);
    if (attempt.isLost) await giveUp(scope, attempt);
    // It may have learned only now that it had blocked the run, which another attempt has since taken up.
    attempt.isDetached = true;
    attempt.announce();
    runtime.leaseIds.delete(attempt.owner);
    if (runtime.attempts.get(chatId) === attempt) runtime.attempts.delete(chatId);
    const receipt = toReceipt(attempt.run);
    span.setAttributes({ "saywhen.run.status": receipt.status, "saywhen.run.reason": receipt.reason });
    // The ending of a lost run is reported by whoever stores it.
    if (!attempt.isLost) runtime.observer.onSettled({ chatId, runId, receipt });
  });
}
