import { settle } from "../log/decisions.ts";
import type { RunEvent } from "../log/events.ts";
import type { Run } from "../log/run.ts";

/** A copy of a run cannot go on, so one that is still active is closed as lost, with all that it has written. */
export function endedEvents(run: Run): RunEvent[] {
  const at = run.events.at(-1)?.at ?? run.startedAt;
  return [...run.events, ...settle(run, { status: "failed", reason: "lost" }).map((event) => ({ ...event, at }))];
}
