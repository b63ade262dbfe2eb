// What a run has done: to the chat's files, which Undo takes back, and outside, which nothing can.
import { type FileChange, netChanges } from "../protocol/files.ts";
import type { KeptCall } from "../protocol/receipt.ts";
import type { Call, Run } from "./run.ts";

export type Effects = { changes: FileChange[]; kept: KeptCall[] };

function mayReachOutside({ request, startedAt, end }: Call): boolean {
  return startedAt !== undefined && end?.outcome !== "not-started" && !request.readOnly && !request.contained;
}

export function effectsOf({ calls }: Run): Effects {
  return {
    changes: netChanges(calls.flatMap(({ changes }) => changes ?? [])),
    kept: calls.filter(mayReachOutside).map(({ request }) => ({ id: request.id, tool: request.tool })),
  };
}
