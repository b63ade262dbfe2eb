import { readUIMessageStream } from "ai";
import { describe, expect, test } from "vitest";
import { describeCalls } from "../../lib/client/chat/endings.ts";
import { endingOf, outcomesOf, Reader, type Tap, textOf, useRig } from "../support/agent-rig.ts";
import { DATABASES } from "../support/database.ts";
import { call, hang, refuse, type Step, say } from "../support/model-server.ts";

type Called = [string, object];
const publish = (label: string): Called => ["publish", { label }];
const APPROVE = { approved: true };

describe.each(DATABASES)("sub-agents, on the %s database", (kind) => {
  const rig = useRig(kind);
  function helper(...steps: Step[]) {
    const script = rig.model.script(...steps);
    return Object.assign(script, { call: ["delegate", { task: `Look into it. ${script.tag}` }] as Called });
  }

  test("one reads only its task, and its last text, tokens and files come back", async () => {
    const child = helper(
      call(["write_file", { name: "found.md", content: "Found" }], ["write", { label: "a" }]),
      say("Forty."),
    );
    const chat = rig.chat(call(child.call), say("It is forty."));
    const receipt = await chat.send("A private aside.");
    expect(child.requests[0]!.prompt).toMatch(/^(?!.*private aside).*Today is.*sub-agent/s);
    expect(chat.script.requests[1]!.texts("tool")).toEqual(["Forty."]);
    const own = receipt.calls[0]!.child!;
    expect([endingOf(own), receipt.changes, receipt.kept]).toEqual([
      "completed",
      [{ name: "found.md", kind: "created" }],
      [{ id: own.calls[1]!.id, tool: "write" }],
    ]);
    const runId = (await chat.last()).id;
    const steps = (await chat.commands.details(runId)).timeline.flatMap((entry) => entry.usage?.inputTokens ?? []);
    expect(receipt.usage.inputTokens).toBe(steps[0] + steps[1] + own.usage.inputTokens);
    expect((await chat.commands.subAgent(runId, receipt.calls[0]!.id)).map(textOf)).toEqual([
      child.call[1].task,
      "Forty.",
    ]);
    expect((await chat.commands.undo(runId)).restored).toEqual(["found.md"]);
  });

  test("Stop ends every level, and what each had shown is stored and told to the model", async () => {
    const grandchild = helper(hang("Deep thoughts"));
    const middle = helper(call(grandchild.call));
    const worker = helper(call(["write", { label: "a", mode: "hold" }], ["write", { label: "b" }]));
    const chat = rig.chat(call(middle.call, worker.call));
    const reader = await chat.begin();
    await Promise.all([reader.sees("Deep thoughts"), chat.saw("start a")]);
    await chat.commands.stop();
    const receipt = await reader.end();
    await grandchild.requests[0]!.closed;
    expect(JSON.stringify(grandchild.requests[0]!.body.tools)).not.toContain('"delegate"');
    const deepest = receipt.calls[0]!.child!.calls[0]!;
    expect([outcomesOf(receipt), endingOf(deepest.child!), outcomesOf(receipt.calls[1]!.child!), chat.calls]).toEqual([
      ["interrupted", "interrupted"],
      "cancelled: user",
      ["interrupted", "not-started"],
      ["start a", "cancel a"],
    ]);
    expect(describeCalls(receipt)).toEqual(["2 sub-agents interrupted, 1 of them may have had effects"]);
    expect(receipt.calls.map(({ contained }) => contained)).toEqual([true, undefined]);

    const within = (chunks, callId: string) =>
      chunks.flatMap(({ type, data }) => (type === "data-subagent" && data.callId === callId ? data.chunks : []));
    const stream = ReadableStream.from(within(within(reader.chunks, receipt.calls[0]!.id), deepest.id));
    let shown: unknown;
    for await (shown of readUIMessageStream({ stream }));
    expect(shown).toEqual((await chat.commands.subAgent(reader.runId, deepest.id))[1]);
    expect((await chat.goesOn()).texts("tool")[0]).toContain("Deep thoughts");
  });

  test("one that fails while its call runs stops that call", async () => {
    const child = helper(call(["read", { label: "a", mode: "hold" }], ["read", { label: "b" }]));
    let starts = 0;
    const refuseThirdStart: Tap = (_, parameters, run) =>
      parameters.join().includes("call.started") && ++starts === 3 ? Promise.reject(new Error("Refused")) : run();
    const chat = await rig.ownChat({}, refuseThirdStart, call(child.call), say("It failed."));
    const receipt = await chat.send();
    expect([endingOf(receipt), outcomesOf(receipt.calls[0]!.child!), chat.calls]).toEqual([
      "completed",
      ["interrupted", "not-started"],
      ["start a", "cancel a"],
    ]);
  });

  test("four work at a time, and none passes a call that waits", async () => {
    const children = Array.from({ length: 6 }, () => helper(hang("Working")));
    const chat = rig.chat(call(publish("a"), ...children.map((child) => child.call)));
    expect(outcomesOf(await chat.send())).toEqual(["waiting", ...Array(6).fill("queued")]);
    const reader = await chat.answer(0, APPROVE);
    await Promise.all(children.slice(0, 4).map((child) => child.arrived(0)));
    children[2]!.requests[0]!.finish();
    await children[4]!.arrived(0);
    await chat.commands.stop();
    const cut = "interrupted";
    expect(outcomesOf(await reader.end())).toEqual(["done", cut, cut, "done", cut, cut, "not-started"]);
  });

  test("one's failure is its call's error, and a run has a limit on their number", async () => {
    const [broken, sound] = [helper(refuse(401, "No such key.")), helper()];
    const chat = rig.chat(call(broken.call, ...Array(24).fill(sound.call)));
    const receipt = await chat.send();
    expect([endingOf(receipt), outcomesOf(receipt)]).toEqual([
      "completed",
      ["error", ...Array(23).fill("done"), "error"],
    ]);
    const results = chat.script.requests[1]!.texts("tool");
    expect([results[0], results[24]]).toEqual([
      expect.stringContaining("No such key"),
      expect.stringContaining("24 sub-agents"),
    ]);
  });

  test("a hook two levels down blocks the run, needs no process, and is answered by either id", async () => {
    const grandchild = helper(call(publish("a"), ["ask_user", { question: "Tea?" }]), say("Published."));
    const middle = helper(call(grandchild.call), say("It is out."));
    const chat = await rig.ownChat({}, undefined, call(middle.call), say("All done."));
    const first = await chat.send();
    expect([first.status, first.calls[0]]).toMatchObject([
      "blocked",
      { outcome: "waiting", hook: { kind: "approval" }, asking: { tool: "publish", input: { label: "a" } } },
    ]);
    await chat.agent.close();
    chat.agent = rig.newAgent();
    await rig.database.isReachable();
    const second = await (await chat.answer(0, APPROVE)).end();
    expect([second.status, second.calls[0]!.hook]).toEqual(["blocked", { kind: "question", message: "Tea?" }]);
    const last = await chat.last();
    const reader = new Reader(
      chat,
      await chat.commands.answer(new Map([[second.calls[0]!.asking!.id, { output: "Yes" }]])),
      last,
    );
    expect([endingOf(await reader.end()), textOf(reader.message), chat.calls]).toEqual([
      "completed",
      "All done.",
      ["start a", "effect a"],
    ]);
    expect(grandchild.requests[1]!.texts("tool")).toEqual(["did a", "Yes"]);
  });

  test("one can be answered while its sibling works, also a call that is held open", async () => {
    const [asking, busy] = [
      helper(call(publish("a")), call(["write", { label: "b", mode: "ask" }]), say("Did.")),
      helper(hang("Busy")),
    ];
    const chat = rig.chat(call(asking.call, busy.call));
    const reader = await chat.begin();
    const hook = async () => (await chat.last()).metadata!.calls[0]?.hook?.kind;
    await expect.poll(hook).toBe("approval");
    expect((await chat.last()).metadata!.status).toBe("running");
    await chat.answer(0, APPROVE);
    await expect.poll(hook).toBe("question");
    (await busy.arrived(0)).finish();
    expect((await reader.end()).status).toBe("blocked");
    expect(outcomesOf(await (await chat.answer(0, { output: "yes" })).end())).toEqual(["done", "done"]);
    expect(asking.requests[2]!.texts("tool").at(-1)).toBe('heard "yes"');
  });

  test("a new message ends the sub-agents of a blocked run with it", async () => {
    const chat = rig.chat(call(helper(call(publish("a"))).call));
    await chat.send();
    await chat.goesOn();
    const { calls } = (await chat.commands.transcript()).messages[1]!.metadata!;
    expect([endingOf(calls[0]!.child!), outcomesOf(calls[0]!.child!)]).toEqual([
      "cancelled: superseded",
      ["not-started"],
    ]);
  });

  test("all that waits is listed with who asks, and one command stops a person's runs and no one else's", async () => {
    const [asking, busy] = [helper(call(publish("a"), publish("b"))), helper(hang("Busy"))];
    const [delegating, blocked, others] = [
      rig.chat(call(asking.call, busy.call)),
      rig.chat(call(publish("c"))),
      rig.chat(hang("On")),
    ];
    const reader = await delegating.begin();
    await blocked.send();
    await others.agent.chat(others.id, "other").prompt({ message: { parts: [{ type: "text", text: others.id }] } });
    await Promise.all([reader.sees("tool-approval-request"), busy.arrived(0), others.script.arrived(0)]);
    const agent = kind === "server" ? rig.newAgent() : blocked.agent;
    await expect.poll(async () => (await agent.waiting("user")).waiting.length).toBe(3);
    expect(await agent.waiting("user")).toMatchObject({
      running: 1,
      waiting: [
        { chatId: delegating.id, tool: "publish", input: { label: "a" }, task: asking.call[1].task },
        { chatId: delegating.id, input: { label: "b" } },
        { chatId: blocked.id, input: { label: "c" }, task: undefined },
      ],
    });
    expect((await agent.activeRuns("user")).runs).toMatchObject([
      { chatId: delegating.id, status: "running", waiting: 2 },
      { chatId: blocked.id, status: "blocked", waiting: 1 },
    ]);
    expect(await agent.stopAll("user")).toBe(2);
    await busy.requests[0]!.closed;
    expect([await agent.waiting("user"), await agent.stopAll("user")]).toEqual([{ waiting: [], running: 0 }, 0]);
    expect([others.script.requests[0]!.isOpen, await agent.stopAll("other")]).toEqual([true, 1]);
  });

  test("counting what waits takes one query until a log grows", async () => {
    const statements: string[] = [];
    const note: Tap = (statement, _, run) => {
      statements.push(statement);
      return run();
    };
    const chat = await rig.ownChat({}, note, call(publish("a"), publish("b")));
    await chat.send();
    const glance = async () => (await chat.agent.activeRuns("user")).runs.find(({ chatId }) => chatId === chat.id)!;
    const first = await glance();
    statements.length = 0;
    expect([await glance(), first.waiting]).toEqual([first, 2]);
    expect(statements.filter((statement) => statement.includes("events"))).toEqual([]);
    await (await chat.answer(0, APPROVE)).end();
    const second = await glance();
    expect([second.status, second.waiting, second.version === first.version]).toEqual(["blocked", 1, false]);
    await chat.commands.stop();
    expect(await glance()).toBeUndefined();
  });

  test("Always allows nothing if it loses to a denial, and holds for the next call if it wins", async () => {
    const [asking, busy] = [helper(call(publish("a")), call(publish("b")), call(publish("c"))), helper(hang("Busy"))];
    let rival: (() => Promise<unknown>) | undefined;
    const letRivalGoFirst: Tap = async (_, parameters, run) => {
      if (parameters.join().includes("always")) await rival?.();
      return run();
    };
    const chat = await rig.ownChat({}, letRivalGoFirst, call(asking.call, busy.call));
    const reader = await chat.begin();
    const asker = async () => (await chat.last()).metadata!.calls[0]?.asking;
    const allowed = async () => (await chat.commands.transcript()).options.allowedTools;
    const answer = (id: string, given: object) => chat.commands.answer(new Map([[id, given]]));
    const always = { approved: true, always: true };

    await expect.poll(asker).toMatchObject({ input: { label: "a" } });
    const { id } = (await asker())!;
    rival = () => answer(id, { approved: false });
    await expect(answer(id, always)).rejects.toMatchObject({ code: "conflict" });
    expect(await allowed()).toEqual([]);

    rival = undefined;
    await expect.poll(asker).toMatchObject({ input: { label: "b" } });
    await answer((await asker())!.id, always);
    await chat.saw("effect c");
    expect(await allowed()).toEqual(["publish"]);
    await chat.commands.stop();
    await reader.end();
  });

  test("an extension can ask before one starts, and its neighbour does not pass it", async () => {
    const [denied, approved, later] = [helper(), helper(say("Did.")), helper(say("Too."))];
    const chat = rig.chat(call(denied.call, approved.call, later.call));
    const beforeCall = (_, { input }) => (input.task === later.call[1].task ? "run" : "ask");
    chat.agent = chat.agent.with({ extensions: [{ beforeCall }] });
    expect(outcomesOf(await chat.send())).toEqual(["waiting", "waiting", "queued"]);
    await (await chat.answer(0, { approved: false })).end();
    expect(outcomesOf(await (await chat.answer(1, APPROVE)).end())).toEqual(["denied", "done", "done"]);
    expect(denied.requests).toEqual([]);
  });

  test.runIf(kind === "server")("another replica shows one's text as it grows, and stops it", async () => {
    const child = helper(hang("One"));
    const chat = rig.chat(call(child.call));
    await (await chat.begin()).sees("One");
    const there = rig.newAgent().chat(chat.id, "user");
    const watcher = new Reader(chat, (await there.watch())!);
    child.requests[0]!.text(" and two");
    await watcher.sees("and two");
    await there.stop();
    await child.requests[0]!.closed;
    expect(endingOf((await watcher.end()).calls[0]!.child!)).toBe("cancelled: user");
  });
});
