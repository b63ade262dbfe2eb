// The life of an attempt: claiming a run, working on it, and letting go of it, however that work ends.

import { randomUUID } from "node:crypto";
import { driverError, isOutage } from "../../db/errors.ts";
import type { StoredRun } from "../../db/read-runs.ts";
import { hasRoom, type RunLimit } from "../../db/run-slots.ts";
import { type NewRun, startRun } from "../../db/start-run.ts";
import type { Claimed, Lease } from "../../db/write-runs.ts";
import { settle } from "../../log/decisions.ts";
import { toReceipt } from "../../log/receipt.ts";
import { isRefusal, messageOf, Refusal } from "../../protocol/errors.ts";
import type { Ending } from "../../protocol/receipt.ts";
import { atMost } from "../../util/at-most.ts";
import { busy, requireChat } from "../commands/chat-access.ts";
import type { Scope } from "../runtime.ts";
import { LOST } from "../streams/feed.ts";
import { traced } from "../tracing.ts";
import { Attempt } from "./attempt.ts";
import { takeAndSettle } from "./non-owner.ts";

const LAST_TRY_MS = 1000;
/** A database that does not say this quickly that its disk is full has some other trouble. */
const ROOM_CHECK_MS = 200;

const limitOf = ({ runtime, userId }: Scope): RunLimit => ({ userId, runs: runtime.settings.limits.runsPerUser });

const tooManyRuns = (scope: Scope): Refusal =>
  new Refusal(
    "rate-limited",
    `You have ${limitOf(scope).runs} runs going, which is the limit. Stop one, or wait for one to end.`,
  );

/** `claim` holds the limit. This looks first, for a command that would change something else before it claims. */
export async function checkRoomForRun(scope: Scope): Promise<void> {
  if (!(await hasRoom(scope.runtime.database, limitOf(scope)))) throw tooManyRuns(scope);
}

/**
 * `store` writes the lease to the run. `undefined`: it lost a race. `meanwhile` gets the attempt before it owns the run,
 * and so may only read. If it never comes to own it, its signal is aborted.
 */
export async function claim(
  scope: Scope,
  stored: StoredRun,
  store: (lease: Lease) => Promise<Claimed>,
  meanwhile?: (attempt: Attempt) => void,
): Promise<Attempt | undefined> {
  const { runtime, chatId } = scope;
  if (runtime.closing) throw new Refusal("unavailable", "Saywhen is shutting down. Try again in a moment.");
  const lease = { owner: randomUUID(), seconds: runtime.settings.leaseSeconds, limit: limitOf(scope) };
  // No other process can take a run from the embedded database's only one.
  const leaseUntil =
    runtime.database.kind === "embedded" ? Number.POSITIVE_INFINITY : performance.now() + lease.seconds * 1000;
  runtime.leaseIds.add(lease.owner);
  const attempt = new Attempt(scope, stored, lease.owner, leaseUntil);
  let claimed: Claimed = "conflict";
  try {
    meanwhile?.(attempt);
    claimed = await store(lease);
  } finally {
    if (claimed === "conflict" || claimed === "full") {
      runtime.leaseIds.delete(lease.owner);
      attempt.lose();
    }
  }
  if (claimed === "full") throw tooManyRuns(scope);
  if (claimed === "conflict") return undefined;
  stored.owner = lease.owner;
  const displaced = runtime.attempts.get(chatId);
  // The chat had room for a new run, so this learns that its own was ended or deleted.
  displaced?.refresh();
  runtime.attempts.set(chatId, attempt);
  runtime.titles.get(chatId)?.abort();
  if (claimed === "stopped") attempt.cancel("user");
  if (runtime.closing) attempt.cancel("shutdown");
  return attempt;
}

/** Stores a run that has only just begun, as this process's own. Refuses if the chat has moved on, is busy or is gone. */
export async function claimNew(
  scope: Scope,
  begun: Omit<StoredRun, "owner" | "leaseExpired">,
  chat: Omit<NewRun, "chatId" | "stored" | "lease">,
  meanwhile?: (attempt: Attempt) => void,
): Promise<Attempt> {
  const { runtime, chatId } = scope;
  const stored: StoredRun = { ...begun, owner: null, leaseExpired: false };
  const store = (lease: Lease): Promise<Claimed> => startRun(runtime.database, { ...chat, chatId, stored, lease });
  const attempt = await claim(scope, stored, store, meanwhile);
  if (attempt) return attempt;
  if (chat.expectedHead !== undefined) await requireChat(scope);
  throw busy();
}

export function failureOf({ runtime }: Scope, error: unknown): Ending {
  if ((error as Error | undefined)?.name === "ModelError" || isRefusal(error, "forbidden"))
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
    attempt.end(ending);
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
  const noRoom = scope.runtime.database.requireRoom().then(() => undefined, messageOf);
  const error = await atMost(ROOM_CHECK_MS, noRoom);
  const ending: Ending = error ? { status: "failed", reason: "lost", error } : LOST;
  const verdict = takeAndSettle(scope, attempt.stored.key, attempt.owner, true, ending).catch(() => undefined);
  const stored = await atMost(LAST_TRY_MS, verdict);
  if (stored) attempt.stored = stored;
  else attempt.endUncommitted(ending);
}

/** Runs `work` in the background. If it throws, or the attempt is cancelled, the run is settled here. */
export function supervise(scope: Scope, attempt: Attempt, work: () => Promise<void>): void {
  const { runtime, chatId } = scope;
  const runId = attempt.run.id;
  attempt.done = traced("run", { "saywhen.chat.id": chatId, "saywhen.run.id": runId }, async (span) => {
    const working = workAndSettle(scope, attempt, work).catch((error: unknown) => {
      if (!attempt.isLost) runtime.observer.onError("storing a run", error);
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
