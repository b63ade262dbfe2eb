// Keeps this process's runs, and settles those that others have abandoned.
import { checkLeases, ownedRuns } from "../../db/leases.ts";
import type { Runtime } from "../runtime.ts";
import { isAbandoned, takeAndSettle, WAKE_CHANNEL } from "./non-owner.ts";

/** Behind a pooler `LISTEN` hears nothing, and this alone carries a Stop from another replica. */
const POLL_MS = 300;

async function keepRuns(runtime: Runtime, renew: boolean): Promise<void> {
  const attempts = [...runtime.attempts.values()].filter((attempt) => attempt.ownsRun);
  if (attempts.length === 0) return;
  const { leaseSeconds } = runtime.settings;
  const asked = performance.now();
  const lengths = await checkLeases(
    runtime.database,
    attempts.map(({ owner }) => owner),
    renew ? leaseSeconds : undefined,
  );
  for (const attempt of attempts) {
    const length = lengths.get(attempt.owner);
    if (renew && length !== undefined) attempt.leaseUntil = asked + leaseSeconds * 1000;
    if (length === undefined || length > attempt.run.events.length) attempt.refresh();
  }
}

export async function settleAbandonedRuns(runtime: Runtime): Promise<void> {
  for (const owned of await ownedRuns(runtime.database, runtime.database.kind === "embedded" ? "all" : "expired")) {
    if (isAbandoned(runtime, owned)) await takeAndSettle({ runtime, chatId: owned.chatId }, owned.key, owned.owner);
  }
}

/** Returns the function that stops it. */
export function keepLeases(runtime: Runtime): () => void {
  const timers: NodeJS.Timeout[] = [];
  const every = (ms: number, doing: string, chore: () => Promise<void>): void => {
    let isBusy = false;
    let isFailing = false;
    const tick = async (): Promise<void> => {
      if (isBusy) return;
      isBusy = true;
      try {
        await chore();
        isFailing = false;
      } catch (error) {
        if (!isFailing && !runtime.closing) runtime.observer.onError(doing, error);
        isFailing = true;
      }
      isBusy = false;
    };
    timers.push(setInterval(tick, ms).unref());
  };
  const leaseMs = runtime.settings.leaseSeconds * 1000;
  every(leaseMs / 3, "settling lost runs", () => settleAbandonedRuns(runtime));

  if (runtime.database.kind === "server") {
    runtime.database.listen(WAKE_CHANNEL, (chatId) => runtime.attempts.get(chatId)?.refresh());
    let renewedAt = 0;
    every(Math.min(POLL_MS, leaseMs / 6), "renewing leases", async () => {
      const now = performance.now();
      const renew = now - renewedAt > leaseMs / 4;
      await keepRuns(runtime, renew);
      if (renew) renewedAt = now;
    });
    // Apart from the renewal, which may hang: a run that cannot be stored or stopped must not go on spending.
    every(POLL_MS, "giving up runs", async () => {
      for (const attempt of runtime.attempts.values())
        if (attempt.ownsRun && performance.now() > attempt.leaseUntil) attempt.lose();
    });
  }
  return () => timers.forEach(clearInterval);
}
