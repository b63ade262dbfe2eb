// Requests to the model that stay open after their run is out of everyone's reach, or its budget is spent.
import { isActive } from "../lib/protocol/receipt.ts";
import { TICK_MS } from "./clocks.ts";
import { tokensWritten } from "./speaker.ts";
import type { Served, Witnessed } from "./witnessed.ts";
import { LEASE_MS, type World } from "./world.ts";

/** Generous, because a round loads the machine. A request that is left open stays open for good. */
export const CLOSE_WITHIN_MS = 3000;

function whyUnwanted({ stopReceipt, sightings, budget, leftReplica }: Witnessed, served: Served): string | undefined {
  if (stopReceipt) return "Stop was answered";
  if (sightings.some(({ receipt }) => receipt && !isActive(receipt.status))) return "the run was shown as ended";
  if (budget?.isTakenAway) return "the budget was lowered to nothing";
  if (budget && tokensWritten(served) > budget.tokens) return "it had used up the budget";
  return leftReplica === served.replica ? "its tab was closed" : undefined;
}

/** Time is that of the clocks of the request's replica. Returns the function that ends the watch. */
export function watchSpending(world: World): () => void {
  const since = new WeakMap<Served, { unwanted?: number; unreachable?: number }>();

  function look(served: Served, run: Witnessed): void {
    const { awakeMs, workingMs } = served.replica;
    const why = whyUnwanted(run.top, served);
    const { unwanted = workingMs, unreachable = awakeMs } = since.get(served) ?? {};
    since.set(served, { ...(why && { unwanted }), ...(!world.isDatabaseUp && { unreachable }) });
    const finding =
      (workingMs - unwanted > CLOSE_WITHIN_MS && `${CLOSE_WITHIN_MS} ms after ${why}`) ||
      (awakeMs - unreachable > LEASE_MS + CLOSE_WITHIN_MS &&
        `${awakeMs - unreachable} ms into an outage of the database`);
    if (!finding) return;
    world.report(run.depth > 0 ? "children" : "spending", run.id, `The model still had its request ${finding}.`);
    served.request.response.destroy();
  }

  const timer = setInterval(() => {
    for (const served of world.serving) if (served.run) look(served, served.run);
  }, TICK_MS);
  return () => clearInterval(timer);
}
