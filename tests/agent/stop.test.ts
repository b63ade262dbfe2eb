import { getEventListeners } from "node:events";
import { describe, expect, test } from "vitest";
import { afterWriting, endingOf, outcomesOf, remindersIn, textOf, useRig } from "../support/agent-rig.ts";
import { DATABASES } from "../support/database.ts";
import { breakOff, call, count, hang, refuse, say, silence } from "../support/model-server.ts";

describe.each(DATABASES)("ending a run, on the %s database", (kind) => {
  const rig = useRig(kind);

  test("an answer completes, with the provider's usage and a title from the model", async () => {
    const chat = rig.chat(say("Hello ", "there."));
    chat.script.task.add(say('Title: "A greeting".'));
    const { signal } = new AbortController();
    const receipt = await chat.send("Hi", { signal });
    expect(receipt).toMatchObject({
      status: "completed",
      model: "main",
      usage: { inputTokens: 10, outputTokens: 5, estimated: false },
    });
    expect([textOf(await chat.last()), getEventListeners(signal, "abort")]).toEqual(["Hello there.", []]);
    await expect.poll(async () => (await chat.commands.transcript()).title).toBe("A greeting");
  });

  test("Stop closes the model's connection, keeps reasoning and text, and reminds the model once", async () => {
    const chat = rig.chat((request) => {
      request.reasoning("Thinking");
      request.text("Half an ans");
    });
    const reader = await chat.begin();
    await reader.sees("Half an ans");
    const receipt = await chat.commands.stop(reader.runId);
    await chat.script.requests[0]!.closed;
    expect(await reader.end()).toEqual(receipt);
    expect(receipt).toMatchObject({ status: "cancelled", reason: "user", usage: { estimated: true, outputTokens: 5 } });
    expect(reader.message!.parts).toMatchObject([
      { type: "step-start" },
      { text: "Thinking" },
      { text: "Half an ans", state: "done" },
    ]);
    expect(await chat.commands.stop(reader.runId)).toEqual(receipt);
    expect((await chat.commands.details(reader.runId)).timeline).toMatchObject([{ kind: "step", cut: true }]);

    const next = await chat.goesOn();
    expect([next.texts("assistant"), remindersIn(next)]).toEqual([["Half an ans"], [0, 1]]);
    expect(remindersIn(await chat.goesOn())).toEqual([0, 1, 0]);
    expect(JSON.stringify(await chat.commands.transcript())).not.toContain("system-reminder");
  });

  test.each([
    ["disconnected", { abortMeans: "disconnected" as const }, undefined],
    ["aborted", {}, new Error("mine")],
    ["timeout", {}, new DOMException("late", "TimeoutError")],
  ])("a signal ends the run as %s, with no reminder", async (reason, options, why) => {
    const chat = rig.chat(hang("So far"));
    const caller = new AbortController();
    const reader = await chat.begin("Go", { signal: caller.signal, ...options });
    await reader.sees("So far");
    caller.abort(why);
    await chat.script.requests[0]!.closed;
    expect(endingOf(await reader.end())).toBe(`cancelled: ${reason}`);
    expect(remindersIn(await chat.goesOn())).toEqual([0, 0]);
  });

  test("a deadline ends the run", async () => {
    expect(endingOf(await rig.chat(silence).send("Go", { timeoutMs: 50 }))).toBe("cancelled: timeout");
  });

  test.each([true, false])(
    "Stop and its own disconnect are the user's (the disconnect has settled: %s)",
    async (waits) => {
      const chat = rig.chat(hang("So far"));
      const tab = new AbortController();
      const reader = await chat.begin("Go", { signal: tab.signal, abortMeans: "disconnected" });
      await reader.sees("So far");
      tab.abort();
      if (waits) await reader.end();
      expect(endingOf(await chat.commands.stop(reader.runId))).toBe("cancelled: user");
      expect(remindersIn(await chat.goesOn())).toEqual([0, 1]);
    },
  );

  test("a message right after a disconnect is not refused", async () => {
    const chat = rig.chat(call(["write", { label: "a", mode: "stubborn" }]));
    const tab = new AbortController();
    const reader = await chat.begin("Go", { signal: tab.signal, abortMeans: "disconnected" });
    await chat.saw("start a");
    tab.abort();
    await chat.goesOn();
    expect(endingOf(await reader.end())).toBe("cancelled: disconnected");
  });

  test("a run that was told to continue outlives its client", async () => {
    const chat = rig.chat(hang("Before "));
    const tab = new AbortController();
    const reader = await chat.begin("Go", { signal: tab.signal, abortMeans: "disconnected", onDisconnect: "continue" });
    await reader.sees("Before");
    tab.abort();
    say("after.")(chat.script.requests[0]!);
    expect([endingOf(await reader.end()), textOf(reader.message)]).toEqual(["completed", "Before after."]);
  });

  test("Stop may overtake the request that makes its chat, and touches no other run", async () => {
    const chat = rig.chat();
    chat.script.otherwise = silence;
    const stopped = chat.commands.stop("early");
    const first = await chat.begin("Go", { runId: "early" });
    expect(endingOf(await stopped)).toBe("cancelled: user");
    await first.end();
    chat.script.otherwise = hang("Second");
    const second = await chat.begin();
    await second.sees("Second");
    await chat.commands.stop("early");
    expect((await chat.last()).metadata!.status).toBe("running");
    await chat.commands.stop();
    await second.end();
  });

  test("Stop interrupts the running call, keeps its output, and starts no other", async () => {
    const chat = rig.chat(
      call(["write", { label: "a" }], ["write", { label: "b", mode: "hold" }], ["write", { label: "c" }]),
    );
    const reader = await chat.begin();
    await reader.sees("working on b");
    await chat.commands.stop();
    expect(outcomesOf(await reader.end())).toEqual(["done", "interrupted", "not-started"]);
    expect(chat.calls).toEqual(["start a", "effect a", "start b", "cancel b"]);
    expect((await chat.goesOn()).texts("tool")).toEqual([
      "did a",
      expect.stringMatching(/may have had effects.*working on b/s),
      expect.stringMatching(/never started/),
    ]);
  });

  test("a tool that ignores Stop is left behind, and its result changes nothing", async () => {
    const chat = rig.chat(call(["write", { label: "a", mode: "stubborn" }]));
    const reader = await chat.begin();
    await chat.saw("start a");
    expect(outcomesOf(await chat.commands.stop())).toEqual(["interrupted"]);
    chat.release("a");
    await chat.saw("effect a");
    expect(outcomesOf(await reader.end())).toEqual(["interrupted"]);
  });

  test("Stop interrupts the wait for a retry, which the reader is told of", async () => {
    const chat = rig.chat(refuse(429, "Slow down", { "retry-after": "30" }));
    const reader = await chat.begin();
    await reader.sees("retrying");
    await chat.commands.stop();
    expect([endingOf(await reader.end()), chat.script.requests.length]).toEqual(["cancelled: user", 1]);
  });

  test("Stop ends the request for a title", async () => {
    const chat = rig.chat(say("Done."));
    chat.script.task.add(silence);
    await chat.send("First words");
    const request = await chat.script.task.arrived();
    expect(endingOf(await chat.commands.stop())).toBe("completed");
    await request.closed;
    expect((await chat.commands.transcript()).title).toMatch(/^First words/);
  });

  test("a stream that breaks off fails and keeps its text, which Retry leaves out", async () => {
    const chat = rig.chat(breakOff("Half"));
    const reader = await chat.begin();
    expect([endingOf(await reader.end()), textOf(reader.message)]).toEqual(["failed: provider", "Half"]);
    await chat.send("Ignored", { regenerate: true, replaces: reader.runId });
    expect(chat.script.requests[1]!.texts().slice(1)).toEqual([`Go on. ${chat.id}`]);
  });

  test("a shutdown ends each run, and refuses new ones", async () => {
    const chat = await rig.ownChat({}, undefined, count());
    const reader = await chat.begin();
    await reader.sees("3 ");
    await chat.agent.close();
    expect(endingOf(await reader.end())).toBe("cancelled: shutdown");
    await expect(chat.begin()).rejects.toMatchObject({ code: "unavailable" });
  });

  test("the token limit and the step limit each end a run with their reason", async () => {
    const read = call(["read", { label: "a" }]);
    const chat = await rig.ownChat({ SAYWHEN_MAX_STEPS: "2" }, undefined, read, read, (request) => {
      request.delta({
        tool_calls: [{ index: 0, id: "c", type: "function", function: { name: "write", arguments: '{"label":"b"}' } }],
      });
      request.finish("length");
    });
    expect(endingOf(await chat.send())).toBe("completed: step-limit");
    const cut = await chat.send();
    expect([endingOf(cut), outcomesOf(cut), chat.has("start b")]).toEqual([
      "completed: length",
      ["not-started"],
      false,
    ]);
    await chat.goesOn();
  });

  test("guard 1: a caller who has left starts nothing, even if that was during the first reads", async () => {
    const caller = new AbortController();
    const reason = new Error("mine");
    let chatId = "none yet";
    const chat = await rig.ownChat({}, (_, parameters, run) => {
      if (parameters.includes(chatId)) caller.abort(reason);
      return run();
    });
    chatId = chat.id;
    // With a file, the chat is read before anything is stored.
    const message = { parts: [{ type: "file" as const, filename: "notes.txt", url: `data:text/plain,${chat.id}` }] };
    for (const _ of ["during", "before"])
      await expect(chat.begin("", { message, signal: caller.signal })).rejects.toBe(reason);
    await expect(chat.commands.transcript()).rejects.toMatchObject({ code: "not-found" });
    expect(chat.script.requests).toEqual([]);
  });

  test("guard 2: a call does not run if the cancellation came while its start was being stored", async () => {
    const caller = new AbortController();
    const chat = await rig.ownChat(
      {},
      afterWriting("call.started", () => caller.abort()),
      call(["write", { label: "a" }]),
    );
    expect([outcomesOf(await chat.send("Go", { signal: caller.signal })), chat.calls]).toEqual([["not-started"], []]);
  });

  test("guard 4: a cancellation that comes with the last step's end is no success", async () => {
    const caller = new AbortController();
    const chat = await rig.ownChat(
      {},
      afterWriting("step.ended", () => caller.abort()),
      say("All of it."),
    );
    expect(endingOf(await chat.send("Go", { signal: caller.signal }))).toBe("cancelled: aborted");
    expect(textOf(await chat.last())).toBe("All of it.");
  });
});
