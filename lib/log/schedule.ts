// What a run does next.
import type { Ending } from "../protocol/receipt.ts";
import { type Call, outcomeOf, pendingSteers, type Run } from "./run.ts";

export const openCalls = (run: Run): Call[] => run.steps.at(-1)?.calls.filter((call) => !call.end) ?? [];

const SUB_AGENTS_AT_ONCE = 4;

const leadingSubAgents = (calls: Call[]): Call[] => {
  const end = calls.findIndex(({ request }) => !request.delegates);
  return end < 0 ? calls : calls.slice(0, end);
};

/**
 * The first few neighbours start together, unless one of them needs approval to start. A later one takes a free place,
 * but does not pass one that waits.
 */
function nextSubAgents(run: Run): Call[] {
  const placed = leadingSubAgents(openCalls(run)).slice(0, SUB_AGENTS_AT_ONCE);
  const calls = run.steps.at(-1)?.calls ?? [];
  return placed.filter((call, place) => {
    if (outcomeOf(call) !== "queued") return false;
    if (placed.slice(0, place).some(({ hook, child }) => hook && !child)) return false;
    const neighboursBefore = leadingSubAgents(calls.slice(0, calls.indexOf(call)).reverse());
    return neighboursBefore.length < SUB_AGENTS_AT_ONCE || !placed.slice(0, place).some(({ hook }) => hook);
  });
}

/** The calls that may start now. Read-only ones run side by side, and may pass a call that waits for a person. */
export function nextCalls(run: Run): Call[] {
  const next = nextSubAgents(run);
  for (const [place, call] of openCalls(run).entries()) {
    const outcome = outcomeOf(call);
    if (outcome === "waiting") continue;
    if (call.request.delegates) break;
    if (outcome === "queued" && (call.request.readOnly || place === 0)) next.push(call);
    if (!call.request.readOnly) break;
  }
  return next;
}

export function isBlocked(run: Run): boolean {
  const open = openCalls(run);
  // A sub-agent's status follows what it can do by one event.
  const isBusy = (call: Call): boolean => outcomeOf(call) === "running" || (!!call.child && !isBlocked(call.child));
  return open.some(({ hook }) => hook) && !open.some(isBusy) && nextCalls(run).length === 0;
}

/** A call that asked its question while running lives in one process, which must stay for the answer. */
export const holdsCallOpen = (run: Run): boolean =>
  openCalls(run).some(({ child, startedAt }) => (child ? holdsCallOpen(child) : startedAt !== undefined));

/** How the run is complete, or `undefined` while there is more to do. */
export function completion(run: Run, maxSteps: number, isAtMaxCost = false): Ending | undefined {
  const step = run.steps.at(-1);
  const costLimit = isAtMaxCost ? ({ status: "completed", reason: "cost-limit" } as const) : undefined;
  // A sub-agent can find the limit reached before its first step.
  if (!step) return costLimit;
  if (!step.end || step.end.finish === "cut" || openCalls(run).length > 0) return undefined;
  if (pendingSteers(run).length === 0) {
    if (step.end.finish === "length") return { status: "completed", reason: "length" };
    if (step.calls.length === 0) return { status: "completed" };
  }
  const taken = run.steps.filter(({ end }) => end?.finish !== "cut").length;
  return taken >= maxSteps ? { status: "completed", reason: "step-limit" } : costLimit;
}
