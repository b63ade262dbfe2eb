// Requests to the model that stay open after their run is out of everyone's reach.
import { isActive } from "../lib/protocol/receipt.ts";
import type { ModelRequest } from "../tests/support/model-server.ts";
import { replicaOf } from "./model.ts";
import { LEASE_MS, type Witnessed, type World } from "./world.ts";

/** Generous, because a round loads the machine. A request that is left open stays open for good. */
export const CLOSE_WITHIN_MS = 3000;
const LOOK_EVERY_MS = 100;

function whyUnwanted(run: Witnessed, request: ModelRequest): string | undefined {
  if (run.stopReceipt) return "Stop was answered";
  if (run.sightings.some(({ receipt }) => receipt && !isActive(receipt.status))) return "the run was shown as ended";
  return run.leftReplica === replicaOf(request) ? "its tab was closed" : undefined;
}

/** Time is counted in looks, and only while the request's replica is awake. Returns the function that ends the watch. */
export function watchSpending(world: World): () => void {
  const clocks = new Map<Witnessed, { unwanted: number; unreachable: number }>();

  function look(run: Witnessed, request: ModelRequest): void {
    if (world.replicas.some(({ name, state }) => name === replicaOf(request) && state === "frozen")) return;
    const clock = clocks.get(run) ?? { unwanted: 0, unreachable: 0 };
    clocks.set(run, clock);
    const why = whyUnwanted(run, request);
    clock.unreachable = world.isDatabaseUp ? 0 : clock.unreachable + LOOK_EVERY_MS;
    if (why && world.isDatabaseUp) clock.unwanted += LOOK_EVERY_MS;
    const finding =
      (clock.unwanted > CLOSE_WITHIN_MS && `${CLOSE_WITHIN_MS} ms after ${why}`) ||
      (clock.unreachable > LEASE_MS + CLOSE_WITHIN_MS && `${clock.unreachable} ms into an outage of the database`);
    if (!finding) return;
    world.report("spending", run.id, `The model still had its request ${finding}.`);
    request.response.destroy();
  }

  const timer = setInterval(() => {
    for (const run of world.runs) for (const request of run.requests) if (request.isOpen) look(run, request);
  }, LOOK_EVERY_MS);
  return () => clearInterval(timer);
}
