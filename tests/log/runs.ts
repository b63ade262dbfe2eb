// Runs for the tests of the log: built by hand, or played at random by the rules that the loop keeps.
import fc from "fast-check";
import { acceptSteer, answerHooks, requestCancel, settle, writeDrafts } from "../../lib/log/decisions.ts";
import type { Delta, EventBody } from "../../lib/log/events.ts";
import { applyDelta, applyEvent, foldRun, outcomeOf, type Run } from "../../lib/log/run.ts";
import { completion, isBlocked, nextCalls, openCalls } from "../../lib/log/schedule.ts";
import type { Ending } from "../../lib/protocol/receipt.ts";

export const STEP: EventBody = { type: "step.started", model: "m", origin: "o", steers: 0, promptTokens: 10 };
export const STEP_END: EventBody = {
  type: "step.ended",
  finish: "stop",
  usage: { inputTokens: 1, outputTokens: 2, estimated: false },
};
export const STOPPED: Ending = { status: "cancelled", reason: "user" };
export const said = (text: string, id = "p"): EventBody => ({ type: "part.written", id, kind: "text", text });
export const requested = (id: string, readOnly = false, tool = "tool"): EventBody => ({
  type: "call.requested",
  id,
  tool,
  input: {},
  readOnly,
});
export const started = (id: string): EventBody => ({ type: "call.started", id });
export const done = (id: string, output = "Result"): EventBody => ({ type: "call.ended", id, outcome: "done", output });
export const asksApproval = (id: string): EventBody => ({ type: "hook.requested", id, hook: { kind: "approval" } });
export const ended = (ending: Ending = { status: "completed" }): EventBody => ({ type: "run.ended", ending });

/** An event's time is its place in the log. */
export function append(run: Run, ...bodies: EventBody[]) {
  for (const body of bodies) applyEvent(run, { ...body, at: run.events.length });
  return run;
}

export function runOf(id: string, ...bodies: EventBody[]) {
  const message = { id: `${id}-message`, parts: [{ type: "text" as const, text: `Question ${id}` }] };
  return append(foldRun(id, [{ type: "run.started", message, at: 0 }]), ...bodies);
}

export function write(run: Run, id: string, kind: Delta["kind"], text: string) {
  applyDelta(run, { id, kind, offset: run.drafts.get(id)?.length ?? 0, text });
}

/** The last is longer than what a reader gets at once. */
const TEXTS = ["a", " ", "two words", "\ud83d", "\ude00", "\0", "😀".repeat(20_000)];
const ENDINGS: Ending[] = [
  STOPPED,
  { status: "cancelled", reason: "timeout" },
  { status: "failed", reason: "provider", error: "No." },
];

/** What the model, a tool or a person could do next. A move that is listed twice is twice as likely. */
function movesOf(run: Run, text: string): (() => unknown)[] {
  const id = `${run.id}-${run.events.length}`;
  const step = run.steps.at(-1);
  const moves: (() => unknown)[] = [() => append(run, ...acceptSteer(run, { id, text: `Steer ${id}.` }))];
  const add = (...bodies: EventBody[]) => moves.push(() => append(run, ...bodies));
  const calls = openCalls(run);
  if (run.status === "blocked") {
    for (const { request } of calls.filter((call) => call.hook)) {
      for (const approved of [true, false]) add(...answerHooks(run, new Map([[request.id, { approved }]])));
    }
  } else if (step && !step.end) {
    const [open] = run.drafts.keys();
    for (const kind of ["text", "text", "reasoning"] as const) {
      moves.push(() => {
        if (open && run.drafts.get(open)?.kind === kind) return write(run, open, kind, text);
        write(append(run, ...writeDrafts(run)), id, kind, text);
      });
    }
    add(...writeDrafts(run), STEP_END);
    add(...writeDrafts(run), requested(id), requested(`${id}b`, true), STEP_END);
    add(...writeDrafts(run), requested(id, true), requested(`${id}b`, true), requested(`${id}c`), STEP_END);
  } else if (isBlocked(run)) add({ type: "run.blocked" });
  else if (calls.length === 0) {
    const ending = completion(run, 4);
    const next = ending ? settle(run, ending) : [{ ...STEP, steers: run.steers.length }];
    for (const _ of [1, 2]) add(...next);
  } else {
    for (const { request, approval } of nextCalls(run)) {
      add(started(request.id));
      if (!approval) add(asksApproval(request.id));
    }
    for (const { request } of calls.filter((call) => outcomeOf(call) === "running")) {
      moves.push(() => write(run, request.id, "output", text));
      add(done(request.id, text));
      add({ type: "call.ended", id: request.id, outcome: "error", output: text });
    }
  }
  return moves;
}

export const scripts = fc.record({
  choices: fc.array(fc.nat(), { maxLength: 40, size: "max" }),
  ending: fc.constantFrom(...ENDINGS),
  isCancelRequested: fc.boolean(),
});
export type Script = typeof scripts extends fc.Arbitrary<infer Value> ? Value : never;

/** Gives the same run after each move. Wherever the choices run out, it is ended. */
export function* play({ choices, ending, isCancelRequested }: Script, id = "r") {
  const run = runOf(id);
  for (const choice of choices) {
    if (run.end) return;
    yield run;
    const moves = movesOf(run, TEXTS[Math.floor(choice / 97) % TEXTS.length]!);
    moves[choice % moves.length]!();
  }
  yield run;
  if (isCancelRequested) append(run, ...requestCancel(run, "user"));
  append(run, ...settle(run, ending));
}

export const played = (script: Script, id?: string) => [...play(script, id)][0]!;

export const SEEDED = { seed: 1, numRuns: 150 };
