// What a run does next.
import type { Ending } from "../protocol/receipt.ts";
import { type Call, outcomeOf, pendingSteers, type Run } from "./run.ts";

export const openCalls = (run: Run): Call[] => run.steps.at(-1)?.calls.filter((call) => !call.end) ?? [];

/** The calls that may start now. Read-only ones run side by side, and may pass a call that waits for a person. */
export function nextCalls(run: Run): Call[] {
  const next: Call[] = [];
  for (const [place, call] of openCalls(run).entries()) {
    const outcome = outcomeOf(call);
    if (outcome === "waiting") continue;
    if (outcome === "queued" && (call.request.readOnly || place === 0)) next.push(call);
    if (!call.request.readOnly) break;
  }
  return next;
}

export function isBlocked(run: Run): boolean {
  const outcomes = openCalls(run).map(outcomeOf);
  return outcomes.includes("waiting") && !outcomes.includes("running") && nextCalls(run).length === 0;
}

/** A call that asked its question while running lives in one process, which must stay for the answer. */
export const holdsCallOpen = (run: Run): boolean => openCalls(run).some((call) => call.startedAt !== undefined);

/** How the run is complete, or `undefined` while there is more to do. */
export function completion(run: Run, maxSteps: number): Ending | undefined {
  const step = run.steps.at(-1);
  if (!step?.end || step.end.finish === "cut" || openCalls(run).length > 0) return undefined;
  if (pendingSteers(run).length === 0) {
    if (step.end.finish === "length") return { status: "completed", reason: "length" };
    if (step.calls.length === 0) return { status: "completed" };
  }
  const taken = run.steps.filter(({ end }) => end?.finish !== "cut").length;
  return taken >= maxSteps ? { status: "completed", reason: "step-limit" } : undefined;
}
