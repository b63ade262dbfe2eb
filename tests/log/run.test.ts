import fc from "fast-check";
import { expect, test } from "vitest";
import { RunEvent } from "../../lib/log/events.ts";
import { applyDelta, draftText, foldRun } from "../../lib/log/run.ts";
import { append, done, ended, played, runOf, SEEDED, STEP, said, scripts, write } from "./runs.ts";

test("a run that was stored, exported and read again is the same run", () => {
  const property = fc.property(scripts, (script) => {
    const run = played(script);
    const events = JSON.parse(JSON.stringify(run.events)).map((event: unknown) => RunEvent.parse(event));
    expect(foldRun(run.id, events)).toEqual(run);
  });
  fc.assert(property, SEEDED);
});

test("any stretch of a draft is that stretch of its text, however it was cut into deltas", () => {
  const pieces = fc.array(fc.string({ minLength: 1 }), { minLength: 1 });
  const property = fc.property(pieces, fc.nat(), fc.nat(30), (texts, start, limit) => {
    const run = runOf("r", STEP);
    for (const text of texts) write(run, "p", "text", text);
    const whole = texts.join("");
    const from = start % (whole.length + 1);
    expect(draftText(run.drafts.get("p")!, from, limit)).toBe(whole.slice(from, from + limit));
  });
  fc.assert(property, SEEDED);
});

test("a delta that comes twice counts once, and one that comes after its part opens nothing", () => {
  const run = runOf("r", STEP);
  const [first, second] = ["ab", "cd"].map((text, nth) => ({ id: "p", kind: "text" as const, offset: nth * 2, text }));
  for (const delta of [first, first, second, first, second]) applyDelta(run, delta!);
  expect(draftText(run.drafts.get("p")!)).toBe("abcd");
  append(run, said("abcd"));
  for (const delta of [first, second]) applyDelta(run, delta!);
  expect(run.drafts.size).toBe(0);
});

test("a log that makes no sense is refused, with the run's id", () => {
  expect(() => foldRun("r", [{ ...ended(), at: 0 }])).toThrow("run r does not begin with its start");
  expect(() => runOf("r", STEP, done("c"))).toThrow("run r names a call, c, that was never requested");
});
