// A sub-agent is a run that lives in a call of its parent. Its events are in the top run's log, each wrapped in a
// `child.event` for every level, so one lease, one append and one ending serve the whole tree.
import type { WaitingCall } from "../protocol/waiting.ts";
import type { EventBody, RunEvent } from "./events.ts";
import { type Call, draftText, type Run } from "./run.ts";

export const inChild = (id: string, events: EventBody[]): EventBody[] =>
  events.map((event) => ({ type: "child.event", id, event }));

/** The event itself, at whatever depth it happened. */
export const unwrapped = (event: RunEvent): RunEvent =>
  event.type === "child.event" ? unwrapped({ ...event.event, at: event.at }) : event;

/** A run's calls and those of all its sub-agents, each before those that it holds. */
export const allCalls = ({ calls }: Run): Call[] =>
  calls.flatMap((call) => (call.child ? [call, ...allCalls(call.child)] : call));

/** A run and all its sub-agents. */
export const allRuns = (run: Run): Run[] => [run, ...allCalls(run).flatMap(({ child }) => child ?? [])];

/** The calls that themselves wait for a person. Within a sub-agent they count once it can do nothing else. */
export const askingCalls = ({ calls }: Run): Call[] =>
  calls.filter(({ hook }) => hook).flatMap((call) => (call.child ? askingCalls(call.child) : call));

const textOf = (parts: { kind: string; text: string }[]): string =>
  parts.map(({ kind, text }) => (kind === "text" ? text : "")).join("");

/** All that an unfinished sub-agent has said, with what its own unfinished sub-agents have. */
export function writtenSoFar(run: Run): string {
  const drafts = [...run.drafts.values()].map((draft) => ({ kind: draft.kind, text: draftText(draft) }));
  const below = run.calls.flatMap(({ child, end }) => (child && !end ? writtenSoFar(child) : []));
  return [...run.steps.map(({ parts }) => textOf(parts)), textOf(drafts), ...below].filter(Boolean).join("\n\n");
}

/** How a call ends whose sub-agent has ended by itself. */
export function endOfDelegation(id: string, child: Run): EventBody {
  const ending = child.end?.ending;
  if (ending?.status !== "completed") {
    const written = writtenSoFar(child);
    const why = (ending?.status === "failed" && ending.error) || "It gave no reason.";
    const output = `The sub-agent failed. ${why}${written && `\nWhat it had written:\n${written}`}`;
    return { type: "call.ended", id, outcome: "error", output };
  }
  const last = child.steps.map(({ parts }) => textOf(parts)).findLast((text) => text.trim());
  const unfinished = ending.reason
    ? `\n\n[The sub-agent had not finished when it reached a limit: ${ending.reason}.]`
    : "";
  return { type: "call.ended", id, outcome: "done", output: (last ?? "(The sub-agent wrote nothing.)") + unfinished };
}

type Asked = Pick<WaitingCall, "callId" | "tool" | "input" | "hook" | "task">;

/** What a person can answer now. A run's own hooks count once it is blocked. */
export function waitingIn(run: Run, task?: string): Asked[] {
  if (run.cancelRequest) return [];
  return run.calls.flatMap(({ request: { id, tool, input }, hook, child }): Asked[] => {
    if (child) return waitingIn(child, child.message.parts.find((part) => part.type === "text")?.text);
    return hook && run.status === "blocked" ? [{ callId: id, tool, input, hook, task }] : [];
  });
}
