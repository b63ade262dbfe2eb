// A run's state: the fold of its events, and of the deltas that no event holds yet.
import type { FileChange } from "../protocol/files.ts";
import type { AskedQuestion } from "../protocol/messages.ts";
import type { Answer, CancelReason, Charge, Ending, Hook, Outcome, RunStatus } from "../protocol/receipt.ts";
import type { Compaction, Delta, EventBody, EventOf, Note, RunEvent, UserMessage } from "./events.ts";

export type Steer = { id: string; text: string };

export type Call = {
  request: EventOf<"call.requested">;
  /** The sub-agent that it is. */
  child?: Run;
  /** The hook that it waits on now: its own, or the first of its blocked sub-agent. */
  hook?: Hook;
  /** The latest hook, answered or not. */
  lastHook?: Hook;
  approval?: { approved: boolean; reason?: string };
  /** A person approved this very call, and not just its tool. */
  isApprovedItself?: boolean;
  /** The latest answer to a question. */
  answer?: Answer;
  /** Replaced and never changed, because chunks that are on their way hold it. */
  questions?: AskedQuestion[];
  startedAt?: number;
  changes?: FileChange[];
  end?: EventOf<"call.ended">;
};

export type Step = {
  start: EventOf<"step.started">;
  parts: EventOf<"part.written">[];
  calls: Call[];
  end?: EventOf<"step.ended">;
};

/** Kept in pieces, so that reading its end does not copy its start. */
export type Draft = { kind: Delta["kind"]; pieces: string[]; length: number };

export type Run = {
  id: string;
  events: RunEvent[];
  drafts: Map<string, Draft>;
  /** The tools of the calls that the model is still writing, by call id. */
  draftedCalls: Map<string, string>;
  message: UserMessage;
  notes: Note[];
  startedAt: number;
  status: RunStatus;
  steps: Step[];
  calls: Call[];
  steers: Steer[];
  compaction?: Compaction;
  cancelRequest?: { reason: CancelReason; at: number };
  end?: { ending: Ending; at: number; cancelledAt?: number };
  /** Its ending is foreseen, and will be stored when the database is back. */
  isEndUnstored?: true;
  /** Only in the process that sent the latest step: what the meter has counted for it. */
  metered?: () => Charge;
};

export function foldRun(id: string, events: RunEvent[], deltas: Delta[] = []): Run {
  const [first] = events;
  if (first?.type !== "run.started") throw new Error(`The log of run ${id} does not begin with its start.`);
  const run: Run = {
    id,
    events: [],
    drafts: new Map(),
    draftedCalls: new Map(),
    message: first.message,
    notes: first.notes ?? [],
    startedAt: first.at,
    status: "running",
    steps: [],
    calls: [],
    steers: [],
  };
  for (const event of events) applyEvent(run, event);
  for (const delta of deltas) applyDelta(run, delta);
  return run;
}

export function statusAfter(status: RunStatus, event: RunEvent): RunStatus {
  if (event.type === "run.ended") return event.ending.status;
  if (event.type === "run.blocked") return "blocked";
  return event.type === "run.resumed" ? "running" : status;
}

const INPUT_SUFFIX = "-input";
/** A call's own id names the draft of its output. */
export const inputDraftOf = (callId: string): string => callId + INPUT_SUFFIX;
export const callOfInputDraft = (draftId: string): string => draftId.slice(0, -INPUT_SUFFIX.length);

/** How a sub-agent's draft is named in its parent. */
export const childDraftOf = (callId: string, draftId: string): string => `${callId}/${draftId}`;

/** How long each draft is, those of sub-agents included. */
export function draftLengths({ drafts, calls }: Run): [id: string, length: number][] {
  const below = calls.flatMap(({ child }) =>
    child ? draftLengths(child).map(([id, length]): [string, number] => [childDraftOf(child.id, id), length]) : [],
  );
  return [...[...drafts].map(([id, { length }]): [string, number] => [id, length]), ...below];
}

/** The draft whose whole text this event holds, if any. */
export function draftClosedBy(event: EventBody): string | undefined {
  if (event.type === "child.event") {
    const closed = draftClosedBy(event.event);
    return closed && childDraftOf(event.id, closed);
  }
  if (event.type === "call.requested") return inputDraftOf(event.id);
  return event.type === "part.written" || event.type === "call.ended" ? event.id : undefined;
}

export function applyEvent(run: Run, event: RunEvent): void {
  run.events.push(event);
  run.status = statusAfter(run.status, event);
  const closed = draftClosedBy(event);
  if (closed) run.drafts.delete(closed);
  const step = run.steps.at(-1);
  switch (event.type) {
    case "step.started":
      run.steps.push({ start: event, parts: [], calls: [] });
      break;
    case "part.written":
      step?.parts.push(event);
      break;
    case "step.ended":
      if (step) step.end = event;
      break;
    case "call.drafted":
      run.draftedCalls.set(event.id, event.tool);
      break;
    case "files.written": {
      const call = callOf(run, event.id);
      if (!event.isResult) call.changes = [...(call.changes ?? []), ...event.changes];
      break;
    }
    case "call.requested": {
      run.draftedCalls.delete(event.id);
      const call: Call = { request: event };
      run.calls.push(call);
      step?.calls.push(call);
      break;
    }
    case "hook.requested":
    case "hook.answered":
    case "call.started":
    case "call.ended":
      applyToCall(callOf(run, event.id), event);
      break;
    case "child.event":
      applyToChild(callOf(run, event.id), { ...event.event, at: event.at });
      break;
    case "steer.accepted":
      run.steers.push({ id: event.id, text: event.text });
      break;
    case "history.compacted":
      run.compaction = { summary: event.summary, runId: event.runId, steps: event.steps };
      break;
    case "cancel.requested":
      run.cancelRequest = { reason: event.reason, at: event.at };
      break;
    case "run.ended":
      run.end = { ending: event.ending, at: event.at, cancelledAt: event.cancelledAt };
      break;
    case "stop.claimed":
      claimAsStop(run);
      break;
  }
}

function claimAsStop(run: Run): void {
  if (run.end?.ending.status !== "cancelled") return;
  run.end = { ...run.end, ending: { status: "cancelled", reason: "user" } };
  for (const { child } of run.calls) if (child) claimAsStop(child);
}

function applyToChild(call: Call, event: RunEvent): void {
  if (call.child) applyEvent(call.child, event);
  else call.child = foldRun(call.request.id, [event]);
  call.hook = call.child.status === "blocked" ? call.child.calls.find(({ hook }) => hook)?.hook : undefined;
}

function applyToCall(
  call: Call,
  event: EventOf<"hook.requested" | "hook.answered" | "call.started" | "call.ended">,
): void {
  call.hook = undefined;
  if (event.type === "hook.requested") {
    call.hook = call.lastHook = event.hook;
    if (event.hook.kind === "approval") call.approval = undefined;
    else {
      const { kind: _, ...question } = event.hook;
      call.questions = [...(call.questions ?? []), question];
    }
  } else if (event.type === "call.started") call.startedAt = event.at;
  else if (event.type === "call.ended") call.end = event;
  else if ("approved" in event.answer) {
    call.approval = { approved: event.answer.approved, reason: event.answer.reason };
    call.isApprovedItself = event.answer.approved && !event.byGrant;
  } else {
    call.answer = event.answer;
    const reply = "output" in event.answer ? { answer: event.answer.output } : event.answer;
    call.questions = call.questions?.map((asked, at, all) => (at === all.length - 1 ? { ...asked, ...reply } : asked));
  }
}

/**
 * False if it has no place in a draft. A write that got no reply is made again, so a delta can come twice, and even
 * after its draft was closed.
 */
export function applyDelta(run: Run, { id, kind, offset, text }: Delta): boolean {
  const slash = id.indexOf("/");
  if (slash >= 0) {
    const { child } = callOf(run, id.slice(0, slash));
    return child !== undefined && applyDelta(child, { id: id.slice(slash + 1), kind, offset, text });
  }
  if (offset === 0 && run.events.some((event) => draftClosedBy(event) === id)) return false;
  const draft = run.drafts.get(id) ?? { kind, pieces: [], length: 0 };
  if (offset !== draft.length) return false;
  draft.pieces.push(text);
  draft.length += text.length;
  run.drafts.set(id, draft);
  return true;
}

/** At most `limit` characters, from `from` on. */
export function draftText({ pieces, length }: Draft, from = 0, limit = length): string {
  let first = pieces.length;
  let start = length;
  while (start > from) start -= pieces[--first]?.length ?? start;
  let last = first;
  for (let end = start; end < from + limit && last < pieces.length; ) end += pieces[last++]?.length ?? 0;
  return pieces
    .slice(first, last)
    .join("")
    .slice(from - start, from - start + limit);
}

export function callOf(run: Run, id: string): Call {
  const call = run.calls.findLast(({ request }) => request.id === id);
  if (!call) throw new Error(`The log of run ${run.id} names a call, ${id}, that was never requested.`);
  return call;
}

export function outcomeOf(call: Call): Outcome {
  if (call.end) return call.end.outcome;
  if (call.hook) return "waiting";
  return call.startedAt === undefined ? "queued" : "running";
}

/** Steers that no step has been given. */
export const pendingSteers = (run: Run): Steer[] => run.steers.slice(run.steps.at(-1)?.start.steers ?? 0);
