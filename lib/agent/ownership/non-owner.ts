// Acting on a run that this process does not own, or not yet.
import { revoke } from "../../db/leases.ts";
import { loadRuns, type StoredRun } from "../../db/read-runs.ts";
import { appendEvents } from "../../db/write-runs.ts";
import { settle } from "../../log/decisions.ts";
import type { EventBody } from "../../log/events.ts";
import { toReceipt } from "../../log/receipt.ts";
import { applyEvent } from "../../log/run.ts";
import { chatDeleted } from "../../protocol/errors.ts";
import { isActive } from "../../protocol/receipt.ts";
import type { Runtime } from "../runtime.ts";
import { LOST, stamp } from "../streams/feed.ts";

export const WAKE_CHANNEL = "saywhen_runs";

export type Where = { runtime: Runtime; chatId: string };

async function load({ runtime }: Where, key: string): Promise<StoredRun> {
  const [stored] = await loadRuns(runtime.database, [key]);
  if (!stored) throw chatDeleted();
  return stored;
}

/** The embedded database has one process, so there any other owner is dead, whatever its lease says. */
export function isAbandoned(
  runtime: Runtime,
  { owner, leaseExpired }: Pick<StoredRun, "owner" | "leaseExpired">,
): boolean {
  return owner !== null && (runtime.database.kind === "embedded" ? !runtime.leaseIds.has(owner) : leaseExpired);
}

/** The run as it is now. Whoever meets an abandoned run settles it. */
export async function loadLive(where: Where, key: string): Promise<StoredRun> {
  const stored = await load(where, key);
  return stored.owner && isAbandoned(where.runtime, stored) ? takeAndSettle(where, key, stored.owner) : stored;
}

/** Ends a run over its owner's head. Nobody takes a run over, because a call may have had effects. */
export async function takeAndSettle(
  where: Where,
  key: string,
  owner: string,
  force = false,
  ending = LOST,
): Promise<StoredRun> {
  const { database } = where.runtime;
  await revoke(database, key, owner, force || database.kind === "embedded");
  for (;;) {
    const stored = await load(where, key);
    if (stored.owner === owner || !stored.leaseExpired) return stored;
    if (await tryAppend(where, stored, settle(stored.run, ending))) return stored;
  }
}

/** False if the run has changed since `stored` was read. Else `stored` is brought up to date, and its owner woken. */
export async function tryAppend(
  where: Where,
  stored: StoredRun,
  bodies: EventBody[],
  allow?: string[],
): Promise<boolean> {
  if (bodies.length === 0) return true;
  const { runtime, chatId } = where;
  const { run, owner } = stored;
  const wasActive = isActive(run.status);
  const events = stamp(bodies);
  const appended = await appendEvents(runtime.database, stored, events, { allow });
  if (!appended) return false;
  stored.owner = appended.owner;
  for (const event of events) applyEvent(run, event);
  for (const tell of runtime.appendListeners) tell({ stored, events });
  if (wasActive && run.end) runtime.observer.onSettled({ chatId, runId: run.id, receipt: toReceipt(run) });
  if (owner) {
    runtime.attempts.get(chatId)?.refresh();
    if (!runtime.leaseIds.has(owner)) runtime.database.notify(WAKE_CHANNEL, chatId);
  }
  return true;
}

/** For an active run: decides again until the append succeeds. */
export async function decideAsNonOwner(
  where: Where,
  key: string,
  decision: (stored: StoredRun) => EventBody[],
): Promise<StoredRun> {
  for (;;) {
    const stored = await loadLive(where, key);
    if (await tryAppend(where, stored, decision(stored))) return stored;
  }
}
