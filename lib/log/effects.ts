// What a run has done: to the chat's files, which Undo takes back, and outside, which nothing can.
import { type FileChange, netChanges } from "../protocol/files.ts";
import type { KeptCall } from "../protocol/receipt.ts";
import type { Call, Run } from "./run.ts";
import { allCalls, unwrapped } from "./sub-agents.ts";

export type Effects = { changes: FileChange[]; kept: KeptCall[] };

function mayReachOutside({ request, startedAt, end }: Call): boolean {
  return startedAt !== undefined && end?.outcome !== "not-started" && !request.readOnly && !request.contained;
}

/** Nothing that it or its sub-agents did can have reached outside Saywhen. */
export const stayedInside = (call: Call): boolean =>
  ![call, ...(call.child ? allCalls(call.child) : [])].some(mayReachOutside);

/** With those of its sub-agents. Their writes count in the order of the log, since they work side by side. */
export function effectsOf(run: Run): Effects {
  const writes = run.events
    .map(unwrapped)
    .flatMap((event) => (event.type === "files.written" && !event.isResult ? event.changes : []));
  const outside = allCalls(run).filter(mayReachOutside);
  return { changes: netChanges(writes), kept: outside.map(({ request }) => ({ id: request.id, tool: request.tool })) };
}
