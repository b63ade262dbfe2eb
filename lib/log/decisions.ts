// Each function looks at a run and gives the events to append, or refuses. An append succeeds only on the state
// that it was decided on, so every race between two commands is settled here, with no I/O.
import { Refusal } from "../protocol/errors.ts";
import { type Answer, type CancelReason, type Ending, isActive, type Usage } from "../protocol/receipt.ts";
import { estimateTokens } from "../util/tokens.ts";
import { closeDraftedCalls } from "./drafted-calls.ts";
import type { EventBody } from "./events.ts";
import { type Call, draftText, type Run, type Steer } from "./run.ts";
import { openCalls } from "./schedule.ts";

export type Decision = (run: Run) => EventBody[];

/** A browser's Stop can wait behind its streams, and arrive after the disconnect that made room for it. */
const CLAIM_WINDOW_MS = 15_000;

export function writeDrafts(run: Run): EventBody[] {
  return [...run.drafts].flatMap(([id, draft]) =>
    draft.kind === "output" || draft.kind === "input"
      ? []
      : [{ type: "part.written", id, kind: draft.kind, text: draftText(draft) }],
  );
}

/** For the latest step, which reported none. The JSON of its finished `calls` stands in for their drafts. */
export function estimateUsage(run: Run, calls = ""): Usage {
  const step = run.steps.at(-1);
  const written = [
    ...(step?.parts ?? []).map(({ text }) => text),
    ...[...run.drafts.values()].map((draft) => (calls && draft.kind === "input" ? "" : draftText(draft))),
  ];
  const outputTokens = estimateTokens(written.join("") + calls);
  return { inputTokens: step?.start.promptTokens ?? 0, outputTokens, estimated: true };
}

/** The one way in which a run ends: open parts are closed, each call gets its outcome, and one event says why. */
export function settle(run: Run, ending: Ending, cancelledAt?: number): EventBody[] {
  if (!isActive(run.status)) return [];
  const events = writeDrafts(run);
  const step = run.steps.at(-1);
  if (step && !step.end) events.push({ type: "step.ended", finish: "cut", usage: estimateUsage(run) });
  for (const { request, startedAt } of openCalls(run)) {
    const printed = run.drafts.get(request.id);
    const outcome = startedAt === undefined ? "not-started" : "interrupted";
    events.push({ type: "call.ended", id: request.id, outcome, output: printed && draftText(printed) });
  }
  events.push(...closeDraftedCalls(run));
  const requested = run.cancelRequest;
  events.push(
    requested
      ? { type: "run.ended", ending: { status: "cancelled", reason: requested.reason }, cancelledAt: requested.at }
      : { type: "run.ended", ending, cancelledAt },
  );
  return events;
}

export function requestCancel(run: Run, reason: CancelReason): EventBody[] {
  return isActive(run.status) && !run.cancelRequest ? [{ type: "cancel.requested", reason }] : [];
}

export function claimStop(run: Run, now: number): EventBody[] {
  const { end } = run;
  return end?.ending.reason === "disconnected" && now - end.at <= CLAIM_WINDOW_MS ? [{ type: "stop.claimed" }] : [];
}

export function acceptSteer(run: Run, steer: Steer): EventBody[] {
  if (!isActive(run.status) || run.cancelRequest) {
    throw new Refusal("conflict", "That run has ended. Send the text as a new message.");
  }
  return [{ type: "steer.accepted", ...steer }];
}

/** The tools that these answers allow from now on. */
export function toolsAlwaysAllowed(run: Run, answers: Map<string, Answer>): string[] {
  return openCalls(run).flatMap(({ request, hook }) => {
    const answer = answers.get(request.id);
    return hook?.kind === "approval" && answer && "approved" in answer && answer.approved && answer.always
      ? [request.tool]
      : [];
  });
}

export function answerHooks(run: Run, answers: Map<string, Answer>): EventBody[] {
  if (run.status !== "blocked" || run.cancelRequest)
    throw new Refusal("conflict", "That run is not waiting for an answer.");
  const allowed = toolsAlwaysAllowed(run, answers);
  const events = openCalls(run).flatMap((call): EventBody[] => {
    const answer = answers.get(call.request.id);
    if (answer) return answerHook(call, answer);
    const isGranted = call.hook?.kind === "approval" && allowed.includes(call.request.tool);
    return isGranted ? [{ type: "hook.answered", id: call.request.id, answer: { approved: true }, byGrant: true }] : [];
  });
  if (events.length === 0) throw new Refusal("conflict", "None of the calls that are waiting was answered.");
  return [{ type: "run.resumed" }, ...events];
}

/** Its asker could make nothing of anything but the form's fields, and the answer would be lost. */
function checkFitsForm({ hook }: Call, answer: Answer): void {
  if (hook?.kind !== "question" || hook.schema?.type !== "object" || !("output" in answer)) return;
  if (typeof answer.output !== "object" || Array.isArray(answer.output))
    throw new Refusal("malformed", "That question has a form. Answer it with an object of the form's fields.");
}

function answerHook(call: Call, answer: Answer): EventBody[] {
  if (call.hook?.kind !== ("approved" in answer ? "approval" : "question")) return [];
  checkFitsForm(call, answer);
  const { id } = call.request;
  const answered: EventBody = { type: "hook.answered", id, answer };
  if ("approved" in answer) {
    return answer.approved ? [answered] : [answered, { type: "call.ended", id, outcome: "denied" }];
  }
  // A running call takes the answer itself. For one that only asks, the answer is the result.
  if (call.startedAt !== undefined) return [answered];
  if ("output" in answer) return [answered, { type: "call.ended", id, outcome: "done", output: answer.output }];
  const output = `The user declined to answer.${answer.reason ? ` ${answer.reason}` : ""}`;
  return [answered, { type: "call.ended", id, outcome: "error", output }];
}
