import fc from "fast-check";
import { expect, test } from "vitest";
import { acceptSteer, answerHooks, claimStop, requestCancel, settle } from "../../lib/log/decisions.ts";
import { toReceipt } from "../../lib/log/receipt.ts";
import { draftText, outcomeOf } from "../../lib/log/run.ts";
import {
  append,
  asksApproval,
  ended,
  play,
  requested,
  runOf,
  SEEDED,
  STEP,
  STEP_END,
  STOPPED,
  scripts,
} from "./runs.ts";

test("wherever a run is ended, its text is kept, nothing stays open, and each call's outcome is true", () => {
  const AFTER_STOP = { running: "interrupted", queued: "not-started", waiting: "not-started" };
  const property = fc.property(scripts, (script) => {
    for (const live of play(script)) {
      const drafts = [...live.drafts].map(([id, draft]) => [id, draftText(draft)]);
      const outcomes = live.calls.map(outcomeOf).map((outcome) => AFTER_STOP[outcome] ?? outcome);
      if (live.end) continue;
      const run = structuredClone(live);
      const events = settle(run, STOPPED);
      append(run, ...events);
      const kept = events.flatMap((event) => ("id" in event ? [[event.id, event.text ?? event.output]] : []));
      expect(kept).toEqual(expect.arrayContaining(drafts));
      expect(run.calls.map(outcomeOf)).toEqual(outcomes);
      expect([run.status, run.drafts.size, run.steps.every(({ end }) => end)]).toEqual(["cancelled", 0, true]);
      expect(settle(run, STOPPED)).toEqual([]);
    }
  });
  fc.assert(property, { ...SEEDED, numRuns: 60 });
});

test("a request to cancel is made once, wins over any other ending, and shuts out a steer", () => {
  const run = runOf("r", STEP, STEP_END);
  append(run, ...requestCancel(run, "timeout"));
  expect(requestCancel(run, "user")).toEqual([]);
  expect(() => acceptSteer(run, { id: "s", text: "Late" })).toThrow("has ended");
  expect(settle(run, { status: "completed" })).toEqual([
    { ...ended({ status: "cancelled", reason: "timeout" }), cancelledAt: 3 },
  ]);
});

test("Stop claims a disconnect of the last 15 s, and no other ending", () => {
  const left = runOf("r", ended({ status: "cancelled", reason: "disconnected" }));
  expect([claimStop(left, 15_002), claimStop(runOf("r", ended()), 1)]).toEqual([[], []]);
  expect(toReceipt(append(left, ...claimStop(left, 15_001)))).toMatchObject(STOPPED);
});

const blocked = () =>
  runOf(
    "r",
    STEP,
    requested("a", true),
    requested("b", true),
    requested("c", true, "other"),
    STEP_END,
    ...["a", "b", "c"].map(asksApproval),
    { type: "run.blocked" },
  );

test.each([
  [{ approved: true }, ["queued", "waiting", "waiting"]],
  [{ approved: false }, ["denied", "waiting", "waiting"]],
  [{ approved: true, always: true }, ["queued", "queued", "waiting"]],
])("the answer %j leaves the calls %j, and a second answer is refused", (answer, outcomes) => {
  const [run, answers] = [blocked(), new Map([["a", answer]])];
  append(run, ...answerHooks(run, answers));
  expect([run.status, run.calls.map(outcomeOf)]).toEqual(["running", outcomes]);
  expect(() => answerHooks(run, answers)).toThrow("not waiting");
});

test("an answer to another call, or of another kind, answers nothing", () => {
  expect(() => answerHooks(blocked(), new Map([["z", { approved: true }]]))).toThrow("None of the calls");
  expect(() => answerHooks(blocked(), new Map([["a", { output: "yes" }]]))).toThrow("None of the calls");
});
