import { describe, expect, test } from "vitest";
import { endingOf, outcomesOf, remindersIn, textOf, useRig } from "../support/agent-rig.ts";
import { DATABASES } from "../support/database.ts";
import { call, say } from "../support/model-server.ts";

const publish = (label: string): [string, object] => ["publish", { label }];
const APPROVE = { approved: true };

describe.each(DATABASES)("calls and hooks, on the %s database", (kind) => {
  const rig = useRig(kind);

  test("a blocked run needs no process: another agent continues the same message", async () => {
    const chat = await rig.ownChat({}, undefined, call(publish("a")), say("Published."));
    const tab = new AbortController();
    const first = await chat.begin("Go", { signal: tab.signal });
    expect(await first.end()).toMatchObject({
      status: "blocked",
      calls: [{ outcome: "waiting", hook: { kind: "approval" } }],
    });
    expect(first.chunks.at(-1)!.type).toBe("finish");
    tab.abort();
    await chat.agent.close();
    chat.agent = rig.newAgent();
    await rig.database.isReachable();
    const second = await chat.answer(0, APPROVE);
    expect([endingOf(await second.end()), second.runId, textOf(second.message)]).toEqual([
      "completed",
      first.runId,
      "Published.",
    ]);
    expect(chat.calls).toEqual(["start a", "effect a"]);
  });

  test("only a read goes ahead of a call that waits, and each answer runs what it frees", async () => {
    const chat = rig.chat(call(publish("a"), ["read", { label: "b" }], ["write", { label: "c" }], publish("d")));
    expect(outcomesOf(await chat.send())).toEqual(["waiting", "done", "queued", "waiting"]);
    expect(outcomesOf(await (await chat.answer(0, APPROVE)).end())).toEqual(["done", "done", "done", "waiting"]);
    const receipt = await (await chat.answer(3, { approved: false, reason: "Not today" })).end();
    expect([endingOf(receipt), outcomesOf(receipt)[3], chat.has("start d")]).toEqual(["completed", "denied", false]);
    expect(chat.script.requests[1]!.texts("tool")[3]).toContain("Not today");
  });

  test("reads run side by side, and a write waits for them", async () => {
    const chat = rig.chat(
      call(["read", { label: "a", mode: "hold" }], ["read", { label: "b" }], ["write", { label: "c" }]),
    );
    const reader = await chat.begin();
    await chat.saw("effect b");
    chat.release("a");
    await reader.end();
    expect(chat.calls).toEqual(["start a", "start b", "effect b", "effect a", "start c", "effect c"]);
  });

  test("a hook that is answered twice keeps the earlier answer", async () => {
    const chat = rig.chat(call(publish("a")));
    await chat.send();
    const results = await Promise.allSettled([chat.answer(0, APPROVE), chat.answer(0, APPROVE)]);
    expect(results.filter(({ status }) => status === "rejected")).toMatchObject([{ reason: { code: "conflict" } }]);
    for (const result of results) if (result.status === "fulfilled") await result.value.end();
    expect(chat.calls).toEqual(["start a", "effect a"]);
  });

  test("always allowing a tool covers its other calls, in this run and later ones", async () => {
    const chat = rig.chat(call(publish("a"), publish("b")), call(publish("c")), say("Done."), call(publish("d")));
    await chat.send();
    expect(outcomesOf(await (await chat.answer(0, { approved: true, always: true })).end())).toEqual([
      "done",
      "done",
      "done",
    ]);
    expect(outcomesOf(await chat.send())).toEqual(["done"]);
    expect((await chat.commands.transcript()).options.allowedTools).toEqual(["publish"]);
  });

  test("Stop ends a blocked run, and its approval then runs nothing", async () => {
    const chat = rig.chat(call(publish("a")));
    await chat.send();
    expect(outcomesOf(await chat.commands.stop())).toEqual(["not-started"]);
    await expect(chat.answer(0, APPROVE)).rejects.toMatchObject({ code: "conflict" });
    expect([remindersIn(await chat.goesOn()), chat.calls]).toEqual([[0, 1], []]);
  });

  test.each([
    [publish("a"), "not-started"],
    [["write", { label: "a", mode: "ask" }] as [string, object], "interrupted"],
  ])("a new message supersedes a run that is blocked on %j, but a refused one does not", async (waiting, outcome) => {
    const chat = rig.chat(call(waiting));
    await chat.send();
    await expect(chat.begin("Edit", { replaces: "unknown" })).rejects.toMatchObject({ code: "not-found" });
    expect((await chat.last()).metadata!.status).toBe("blocked");
    expect(remindersIn(await chat.goesOn())).toEqual([0, 0]);
    expect((await chat.commands.transcript()).messages[1]!.metadata).toMatchObject({
      reason: "superseded",
      calls: [{ outcome }],
    });
  });

  test("ask_user takes an answer or a refusal, and no approval", async () => {
    const ask: [string, object] = ["ask_user", { question: "Tea?", options: ["yes", "no"] }];
    const chat = rig.chat(call(ask, ask));
    expect((await chat.send()).calls[0]!.hook).toMatchObject({
      kind: "question",
      message: "Tea?",
      options: ["yes", "no"],
    });
    await expect(chat.answer(0, APPROVE)).rejects.toMatchObject({ code: "conflict" });
    await (await chat.answer(0, { output: "yes" })).end();
    await (await chat.answer(1, { declined: true })).end();
    expect(chat.script.requests[1]!.texts("tool")).toEqual(["yes", expect.stringContaining("declined")]);
  });

  test("a running call's question blocks the run, outlives its caller, and gets its answer", async () => {
    const chat = rig.chat(call(["publish", { label: "a", mode: "ask" }]));
    await chat.send();
    const tab = new AbortController();
    expect(await (await chat.answer(0, APPROVE, { signal: tab.signal })).end()).toMatchObject({
      status: "blocked",
      calls: [{ hook: { message: "a?" } }],
    });
    tab.abort();
    expect(endingOf(await (await chat.answer(0, { output: { city: "Lyon" } })).end())).toBe("completed");
    expect([chat.script.requests[1]!.texts("tool"), chat.calls]).toEqual([['heard {"city":"Lyon"}'], ["start a"]]);
  });

  test("a form is answered with an object, and waits on after anything else", async () => {
    const chat = rig.chat(call(["write", { label: "a", mode: "form" }]));
    await chat.send();
    await expect(chat.answer(0, { output: "Lyon" })).rejects.toMatchObject({ code: "malformed" });
    expect(outcomesOf(await (await chat.answer(0, { output: { city: "Lyon" } })).end())).toEqual(["done"]);
  });

  test("an unknown tool, invalid input and a tool's failure go back to the model", async () => {
    const chat = rig.chat(
      call(["no such.tool", {}], ["publish", { label: 5 }], ["write", { label: "a", mode: "fail" }]),
    );
    const receipt = await chat.send();
    expect([endingOf(receipt), outcomesOf(receipt)]).toEqual(["completed", ["error", "error", "error"]]);
    expect(chat.script.requests[1]!.texts("tool")).toEqual([
      expect.stringContaining("no tool named"),
      expect.stringContaining("invalid"),
      "a broke",
    ]);
  });

  test("the model reads part of a huge result, and a file keeps all of it", async () => {
    const chat = rig.chat(call(["write", { label: "a", times: 20_000 }]));
    await chat.send();
    const [result] = chat.script.requests[1]!.texts("tool");
    expect(result!.length).toBeLessThanOrEqual(50_000);
    expect(result).toMatch(/whole result is in the file result-/);
    expect((await chat.last()).parts[1]).toMatchObject({ toolMetadata: { files: [{ size: 100_000 }] } });
  });
});
