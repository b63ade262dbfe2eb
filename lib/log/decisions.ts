// Each function looks at a run and gives the events to append, or refuses. An append succeeds only on the state
// that it was decided on, so every race between two commands is settled here, with no I/O.
import { Refusal } from "../protocol/errors.ts";
import { type Answer, type CancelReason, type Charge, type Ending, isActive } from "../protocol/receipt.ts";
import { estimateTokens } from "../util/tokens.ts";
import { priced } from "./charges.ts";
import { closeDraftedCalls } from "./drafted-calls.ts";
import type { EventBody } from "./events.ts";
import { type Call, draftText, type Run, type Steer, type Step } from "./run.ts";
import { openCalls } from "./schedule.ts";
import { allCalls, allRuns, askingCalls, endOfDelegation, inChild, writtenSoFar } from "./sub-agents.ts";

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

/** For a step that is ended by another process than sent it, and so has only the log to go by. */
function estimateCharge({ drafts }: Run, { start, parts }: Step): Charge {
  const written = [...parts.map(({ text }) => text), ...[...drafts.values()].map((draft) => draftText(draft))];
  const outputTokens = estimateTokens(written.join(""));
  return priced({ inputTokens: start.promptTokens, outputTokens, estimated: true }, start.price);
}

/** The one way in which a run ends: parts are closed, sub-agents end, each call gets its outcome, and one event says why. */
export function settle(run: Run, ending: Ending, cancelledAt?: number): EventBody[] {
  if (!isActive(run.status)) return [];
  const events = writeDrafts(run);
  const step = run.steps.at(-1);
  if (step && !step.end)
    events.push({ type: "step.ended", finish: "cut", ...(run.metered?.() ?? estimateCharge(run, step)) });
  const requested = run.cancelRequest;
  const end = requested
    ? { ending: { status: "cancelled", reason: requested.reason } as const, cancelledAt: requested.at }
    : { ending, cancelledAt };
  for (const { request, startedAt, child } of openCalls(run)) {
    const { id } = request;
    if (child?.end) {
      events.push(endOfDelegation(id, child));
      continue;
    }
    if (child) events.push(...inChild(id, settle(child, end.ending, end.cancelledAt)));
    const printed = run.drafts.get(id);
    const output = child ? writtenSoFar(child) : printed && draftText(printed);
    events.push({ type: "call.ended", id, outcome: startedAt === undefined ? "not-started" : "interrupted", output });
  }
  return [...events, ...closeDraftedCalls(run), { type: "run.ended", ...end }];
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

/** An answer to a sub-agent's call is one to the hook that the call carries. Those that nothing waits for are left out. */
function answersByAsker(run: Run, answers: Map<string, Answer>): Map<Call, Answer> {
  const byAsker = new Map<Call, Answer>();
  for (const call of allCalls(run)) {
    const answer = call.hook && answers.get(call.request.id);
    const asker = answer && (call.child ? askingCalls(call.child)[0] : call);
    if (answer && asker) byAsker.set(asker, answer);
  }
  return byAsker;
}

/** The calls whose tools these answers allow from now on. */
export function callsAlwaysAllowed(run: Run, answers: Map<string, Answer>): Call[] {
  return [...answersByAsker(run, answers)].flatMap(([call, answer]) =>
    call.hook?.kind === "approval" && "approved" in answer && answer.approved && answer.always ? call : [],
  );
}

export function answerHooks(run: Run, answers: Map<string, Answer>): EventBody[] {
  // A sub-agent may be answered while its siblings work, which can take long.
  const waits = allRuns(run).some(({ status }) => status === "blocked");
  if (!waits || run.cancelRequest) throw new Refusal("conflict", "That run is not waiting for an answer.");
  const byAsker = answersByAsker(run, answers);
  const allowed = callsAlwaysAllowed(run, answers).map(({ request }) => request.tool);

  function answerCall(call: Call): EventBody[] {
    const { id, tool } = call.request;
    if (call.child) return inChild(id, answerIn(call.child));
    const answer = byAsker.get(call);
    if (answer) return answerHook(call, answer);
    const isGranted = call.hook?.kind === "approval" && allowed.includes(tool);
    return isGranted ? [{ type: "hook.answered", id, answer: { approved: true }, byGrant: true }] : [];
  }

  function answerIn(level: Run): EventBody[] {
    const events = openCalls(level).flatMap(answerCall);
    return events.length > 0 && level.status === "blocked" ? [{ type: "run.resumed" }, ...events] : events;
  }

  const events = answerIn(run);
  if (events.length === 0) throw new Refusal("conflict", "None of the calls that are waiting was answered.");
  return events;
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
