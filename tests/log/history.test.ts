import fc from "fast-check";
import { expect, test } from "vitest";
import { planCompaction, uncompacted } from "../../lib/log/compaction.ts";
import type { EventBody } from "../../lib/log/events.ts";
import { REMINDER, spanMessages, toHistory } from "../../lib/log/history.ts";
import type { Run } from "../../lib/log/run.ts";
import { isWellFormed } from "../support/model-history.ts";
import {
  append,
  done,
  ended,
  played,
  requested,
  runOf,
  SEEDED,
  STEP,
  STEP_END,
  STOPPED,
  said,
  scripts,
  started,
} from "./runs.ts";

const OPTIONS = { origin: "o", files: new Map() };
const textOf = (branch: Run[], origin = "o") => JSON.stringify(toHistory(branch, { ...OPTIONS, origin }));
const times = (text: string, part: string) => text.split(part).length - 1;
const turn = (id: string) => runOf(id, STEP, said(`Answer ${id}`), STEP_END, ended());

/** Turns that ended in any way, and a new message. */
const branches = fc
  .array(scripts, { minLength: 1, maxLength: 4 })
  .map((all) => [...all.map((script, nth) => played(script, `r${nth}`)), runOf("new")]);

test("however its turns ended, a history is one that a strict provider takes", () => {
  const property = fc.property(branches, (branch) => {
    const history = toHistory(branch, OPTIONS);
    expect(history.map(({ role }) => role[0]).join("")).toMatch(/^(u(at)*a)+u$/);
    expect(isWellFormed(history)).toBe(true);
    const ids = (nth: number, type: string) =>
      (history[nth]?.content ?? []).flatMap((part) => (part.type === type ? [part.toolCallId] : []));
    for (const [nth, { content }] of history.entries()) {
      expect(content.length).toBeGreaterThan(0);
      expect(ids(nth + 1, "tool-result")).toEqual(ids(nth, "tool-call"));
    }
  });
  fc.assert(property, SEEDED);
});

test("each question, steer and call is in it once, and a reminder follows each Stop", () => {
  const property = fc.property(branches, (branch) => {
    const text = textOf(branch);
    const once = branch.flatMap((run) => [
      `Question ${run.id}`,
      ...run.steers.map((steer) => steer.text),
      ...run.calls.map(({ request }) => `"tool-call","toolCallId":"${request.id}"`),
    ]);
    expect(once.filter((part) => times(text, part) !== 1)).toEqual([]);
    expect(times(text, REMINDER.trim())).toBe(branch.filter((run) => run.end?.ending.reason === "user").length);
  });
  fc.assert(property, SEEDED);
});

test("reasoning goes back only to the model that wrote it, and only from a step that it finished", () => {
  const thought: EventBody = { type: "part.written", id: "t", kind: "reasoning", text: "Hmm" };
  const whole = runOf("r", STEP, thought, said("Yes"), STEP_END, ended());
  const cut = runOf("r", STEP, thought, said("Yes"), { ...STEP_END, finish: "cut" }, ended(STOPPED));
  expect([textOf([whole]), textOf([whole], "other"), textOf([cut])].map((text) => times(text, "Hmm"))).toEqual([
    1, 0, 0,
  ]);
});

test("each question is either summarised or kept, and the newest is always kept", () => {
  const property = fc.property(branches, fc.double({ min: 0, max: 1, noNaN: true }), (branch, keepShare) => {
    const plan = planCompaction(branch, keepShare)!;
    const summarised = JSON.stringify(spanMessages(plan.spans, OPTIONS));
    const after = [
      ...branch.slice(0, -1),
      runOf("new", { type: "history.compacted", summary: "In short.", ...plan.covers }),
    ];
    const kept = textOf(after);
    expect([times(kept, "In short."), times(kept, "Question new")]).toEqual([1, 1]);
    for (const { id } of branch) expect(times(summarised + kept, `Question ${id}`)).toBe(1);
  });
  fc.assert(property, SEEDED);
});

test("a long turn that is still going gives up its earlier steps, and keeps its question", () => {
  const step = (id: string, output: string) => [STEP, requested(id), STEP_END, started(id), done(id, output)];
  const run = runOf("long", ...step("a", "bulk ".repeat(500)), ...step("b", "fresh"));
  const branch = [turn("old"), run];
  const { covers } = planCompaction(branch, 0.2)!;
  expect(covers).toEqual({ runId: "long", steps: 1 });
  append(run, { type: "history.compacted", summary: "In short.", ...covers });
  expect(["Question old", "bulk", "Question long", "fresh"].map((part) => times(textOf(branch), part))).toEqual([
    0, 0, 1, 1,
  ]);
});

test("a second summary builds on the first, and a summary of another branch is not used", () => {
  const summary = (runId: string): EventBody => ({ type: "history.compacted", summary: "Earlier.", runId });
  const branch = [turn("a"), append(turn("b"), summary("a")), turn("c")];
  expect(planCompaction(branch, 0)).toMatchObject({
    earlier: "Earlier.",
    spans: [{ run: { id: "b" } }],
    covers: { runId: "b" },
  });
  expect(uncompacted([turn("a"), append(turn("b"), summary("z"))])).toMatchObject({
    summary: undefined,
    spans: { length: 2 },
  });
});
