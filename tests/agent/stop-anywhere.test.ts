// Generated runs, each played once for every write that it makes, and stopped at that write.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Receipt, ReceiptCall } from "../../lib/protocol/receipt.ts";
import { endingOf, Reader, remindersIn, type Tap, TestChat, textOf, useRig } from "../support/agent-rig.ts";
import { call, type ModelServer, type Script, type Step, say } from "../support/model-server.ts";

const piece = fc.constantFrom("word ", " ", "\n", "🙂", "\ud83d", "\0", "<b>");
const TOOLS = ["write", "read", "publish", "missing", "write_file"];
type StepPlan = { reasoning: string[]; text: string[]; tools: (string | StepPlan[])[] };

/** In place of a tool's name may stand the steps of a sub-agent, down to `depth` levels. */
function stepPlan(depth: number): fc.Arbitrary<StepPlan> {
  const plain = fc.constantFrom(...TOOLS);
  const tool = depth ? fc.oneof(plain, { arbitrary: fc.tuple(stepPlan(depth - 1)), weight: 2 }) : plain;
  return fc.record({
    reasoning: fc.array(piece, { maxLength: 1 }),
    text: fc.array(piece, { maxLength: 2 }),
    tools: fc.array(tool, { minLength: 1, maxLength: depth ? 2 : 3 }),
  });
}

/** `write` and `write_file` each make a file, which has the call's label as its name and its text. */
const inputFor = (tool: string, label: string) =>
  tool === "write_file" ? { name: label, content: label } : { label, ...(tool === "write" && { files: [label] }) };

/** Answers by the request's own content, because one that Stop cut may arrive late, or never. */
function perform(server: ModelServer, plans: StepPlan[], prefix = ""): Script {
  const steps = plans.map(({ reasoning, text, tools }, step): Step => {
    const calls = tools.map((tool, n): [string, object] =>
      typeof tool === "string"
        ? [tool, inputFor(tool, `${prefix}${step}.${n}`)]
        : ["delegate", { task: perform(server, tool, `${prefix}${step}.${n}-`).tag }],
    );
    return (request) => {
      for (const thought of reasoning) request.reasoning(thought);
      for (const words of text) request.text(words);
      call(...calls)(request);
    };
  });
  const script = server.script();
  script.otherwise = (request) => {
    const step = steps[request.body.messages.filter(({ tool_calls }) => tool_calls).length] ?? say("The ", "end.");
    return (request.prompt.includes("One more.") ? say("ok") : step)(request);
  };
  return script;
}

/** Every call of a tree, with its label. */
function labelled({ calls }: Receipt, plans: StepPlan[], prefix = ""): (ReceiptCall & { label: string })[] {
  const planned = plans.flatMap(({ tools }, step) =>
    tools.map((tool, n) => ({ tool, label: `${prefix}${step}.${n}` })),
  );
  return calls.flatMap((made, index) => {
    const { tool, label } = planned[index]!;
    return [{ ...made, label }, ...(made.child ? labelled(made.child, tool as StepPlan[], `${label}-`) : [])];
  });
}

describe("Stop at any moment", () => {
  const rig = useRig("embedded");

  test.for([
    { of: "a run", plans: fc.array(stepPlan(0), { maxLength: 2 }), numRuns: 10, cutChildren: 0 },
    { of: "a tree of sub-agents", plans: fc.tuple(stepPlan(2)), numRuns: 3, cutChildren: 100 },
  ])(
    "of $of leaves a true receipt, the transcript that was seen, and a valid history",
    { timeout: 180_000 },
    async (kind) => {
      let undone = 0;
      let cutChildren = 0;
      let onWrite = () => {};
      const tap: Tap = async (statement, _parameters, run) => {
        const rows = await run();
        if (/insert into (events|deltas)/.test(statement)) onWrite();
        return rows;
      };
      const agent = rig.newAgent({}, tap);

      /** False if the run was over before its `stopAt`th write. */
      async function play(plans: StepPlan[], stopAt: number) {
        const chat = new TestChat(agent, perform(rig.model, plans));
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
        const written = (receipt.changes ?? []).map(({ name }) => name);
        expect(await chat.files(rig.database)).toEqual(Object.fromEntries(written.map((name) => [name, name])));
        for (const { tool, outcome, label, child } of labelled(receipt, plans)) {
          if (outcome !== "interrupted")
            expect(written.includes(label)).toBe(outcome === "done" && tool.startsWith("write"));
          const starts = chat.calls.filter((entry) => entry === `start ${label}`).length;
          const hasRun = outcome === "done" || outcome === "interrupted";
          expect(["done", "interrupted", "error", "not-started"]).toContain(outcome);
          expect(starts).toBe(hasRun && !["write_file", "delegate"].includes(tool) ? 1 : 0);
          if (tool !== "delegate") continue;
          expect(child && endingOf(child)).toBe({ done: "completed", interrupted: "cancelled: user" }[outcome]);
          if (outcome === "interrupted") cutChildren++;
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
      const property = fc.asyncProperty(kind.plans, async (plans) => {
        for (let stopAt = 1; await play(plans, stopAt); stopAt++) played++;
      });
      await fc.assert(property, { seed: 20261225, numRuns: kind.numRuns, endOnFailure: true });
      expect(played).toBeGreaterThan(80);
      expect(undone).toBeGreaterThan(10);
      expect(cutChildren).toBeGreaterThanOrEqual(kind.cutChildren);
    },
  );
});
