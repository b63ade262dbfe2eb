// Generated runs, each played once for every write that it makes, and stopped at that write.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { endingOf, Reader, remindersIn, type Tap, TestChat, textOf, useRig } from "../support/agent-rig.ts";
import { call, type Step, say } from "../support/model-server.ts";

const piece = fc.constantFrom("word ", " ", "\n", "🙂", "\ud83d", "\0", "<b>");
const stepPlan = fc.record({
  reasoning: fc.array(piece, { maxLength: 1 }),
  text: fc.array(piece, { maxLength: 2 }),
  tools: fc.array(fc.constantFrom("write", "read", "publish", "missing", "write_file"), { minLength: 1, maxLength: 3 }),
});
type StepPlan = typeof stepPlan extends fc.Arbitrary<infer Plan> ? Plan : never;

/** `write` and `write_file` each make a file, which has the call's label as its name and its text. */
const inputFor = (tool: string, label: string) =>
  tool === "write_file" ? { name: label, content: label } : { label, ...(tool === "write" && { files: [label] }) };

function toStep({ reasoning, text, tools }: StepPlan, step: number): Step {
  return (request) => {
    for (const thought of reasoning) request.reasoning(thought);
    for (const words of text) request.text(words);
    call(...tools.map((tool, n): [string, object] => [tool, inputFor(tool, `${step}.${n}`)]))(request);
  };
}

describe("Stop at any moment", () => {
  const rig = useRig("embedded");

  test("leaves a true receipt, the transcript that was seen, and a valid history", { timeout: 180_000 }, async () => {
    let undone = 0;
    let onWrite = () => {};
    const tap: Tap = async (statement, _parameters, run) => {
      const rows = await run();
      if (/insert into (events|deltas)/.test(statement)) onWrite();
      return rows;
    };
    const agent = rig.newAgent({}, tap);

    /** False if the run was over before its `stopAt`th write. */
    async function play(plans: StepPlan[], stopAt: number) {
      const chat = new TestChat(agent, rig.model.script());
      const steps = [...plans.map(toStep), say("The ", "end.")];
      // By the request's own content, because one that Stop cut may arrive late, or never.
      chat.script.otherwise = (request) =>
        (request.prompt.includes("One more.")
          ? say("ok")
          : steps[request.body.messages.filter(({ tool_calls }) => tool_calls).length]!)(request);
      let writes = 0;
      let stopping: ReturnType<typeof chat.commands.stop> | undefined;
      onWrite = () => {
        if (++writes === stopAt) stopping = chat.commands.stop("run");
      };

      let reader = await chat.begin("Go", { runId: "run" });
      await reader.finished;
      while (reader.message!.metadata!.status === "blocked" && !stopping) {
        const { id } = reader.message!.metadata!.calls.find(({ hook }) => hook)!;
        reader = new Reader(chat, await chat.commands.answer(new Map([[id, { approved: true }]])), reader.message);
        await reader.finished;
      }
      if (!stopping) return false;
      const receipt = await stopping;
      const stored = await chat.last();
      expect([stored.metadata, textOf(stored)]).toEqual([receipt, textOf(reader.message)]);
      if (reader.message!.metadata!.status !== "blocked") await reader.end();

      const wasStopped = endingOf(receipt) === "cancelled: user";
      if (!wasStopped) expect([endingOf(receipt), textOf(stored)!.endsWith("The end.")]).toEqual(["completed", true]);
      const labels = plans.flatMap(({ tools }, step) => tools.map((_, n) => `${step}.${n}`));
      const written = (receipt.changes ?? []).map(({ name }) => name);
      expect(await chat.files(rig.database)).toEqual(Object.fromEntries(written.map((name) => [name, name])));
      for (const [index, { tool, outcome }] of receipt.calls.entries()) {
        if (outcome !== "interrupted")
          expect(written.includes(labels[index]!)).toBe(outcome === "done" && tool.startsWith("write"));
        const starts = chat.calls.filter((entry) => entry === `start ${labels[index]}`).length;
        expect(["done", "interrupted", "error", "not-started"]).toContain(outcome);
        expect(starts).toBe(tool !== "write_file" && (outcome === "done" || outcome === "interrupted") ? 1 : 0);
      }
      expect(stored.parts.filter(({ state }) => state === "input-streaming")).toEqual([]);
      if (written.length > 0) {
        await chat.commands.undo("run");
        expect(await chat.files(rig.database)).toEqual({});
        undone++;
      }
      expect(remindersIn(await chat.goesOn())).toEqual([0, wasStopped ? 1 : 0]);
      return true;
    }

    let played = 0;
    const property = fc.asyncProperty(fc.array(stepPlan, { maxLength: 2 }), async (plans) => {
      for (let stopAt = 1; await play(plans, stopAt); stopAt++) played++;
    });
    await fc.assert(property, { seed: 20261225, numRuns: 10, endOnFailure: true });
    expect(played).toBeGreaterThan(80);
    expect(undone).toBeGreaterThan(10);
  });
});
