import fc from "fast-check";
import { expect, test } from "vitest";
import type { EventBody } from "../../lib/log/events.ts";
import { outcomeOf } from "../../lib/log/run.ts";
import { completion, isBlocked, nextCalls } from "../../lib/log/schedule.ts";
import { asksApproval, done, play, requested, runOf, SEEDED, STEP, STEP_END, scripts, started } from "./runs.ts";

const CALLS = [
  STEP,
  requested("read1", true),
  requested("read2", true),
  requested("write"),
  requested("read3", true),
  STEP_END,
];
const READS_DONE = [started("read1"), done("read1"), started("read2"), done("read2")];

test.each<[string, EventBody[], string[], boolean]>([
  ["reads start together, up to the first write", [], ["read1", "read2"], false],
  ["a write waits for the reads before it", [started("read1"), done("read1"), started("read2")], [], false],
  ["a write starts alone", READS_DONE, ["write"], false],
  ["nothing starts beside a write", [...READS_DONE, started("write")], [], false],
  ["a read passes a write that waits for a person", [...READS_DONE, asksApproval("write")], ["read3"], false],
  ["a write passes nothing, so the run is blocked", [asksApproval("read1"), started("read2"), done("read2")], [], true],
])("%s", (_, events, next, blocked) => {
  const run = runOf("r", ...CALLS, ...events);
  expect([nextCalls(run).map(({ request }) => request.id), isBlocked(run)]).toEqual([next, blocked]);
});

test("two calls that can have effects never run at once, and none starts twice", () => {
  const property = fc.property(scripts, (script) => {
    for (const run of play(script)) {
      const writing = run.calls.filter((call) => outcomeOf(call) === "running" && !call.request.readOnly);
      expect(writing.length).toBeLessThan(2);
      expect(nextCalls(run).filter((call) => call.startedAt !== undefined)).toEqual([]);
    }
  });
  fc.assert(property, SEEDED);
});

const CALLED = [STEP, requested("c"), STEP_END, started("c"), done("c")];
const CUT = { ...STEP_END, finish: "cut" } as EventBody;

test.each<[string, EventBody[], number, object | undefined]>([
  ["a step without calls completes it", [STEP, STEP_END], 1, { status: "completed" }],
  [
    "the model's limit is named",
    [STEP, { ...STEP_END, finish: "length" }],
    9,
    { status: "completed", reason: "length" },
  ],
  ["results earn another step", CALLED, 2, undefined],
  ["so does a steer", [STEP, { type: "steer.accepted", id: "s", text: "And" }, STEP_END], 2, undefined],
  ["the step limit is named", CALLED, 1, { status: "completed", reason: "step-limit" }],
  ["a step that was cut does not count", [STEP, CUT, ...CALLED], 2, undefined],
])("completion: %s", (_, events, maxSteps, ending) => {
  expect(completion(runOf("r", ...events), maxSteps)).toEqual(ending);
});
