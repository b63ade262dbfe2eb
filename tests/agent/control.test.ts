import { describe, expect, test } from "vitest";
import { afterWriting, endingOf, Reader, remindersIn, type TestChat, textOf, useRig } from "../support/agent-rig.ts";
import { DATABASES } from "../support/database.ts";
import { call, count, hang, overflow, refuse, type Step, say } from "../support/model-server.ts";

async function addTurns(chat: TestChat, from: number, to: number) {
  for (let n = from; n < to; n++) await chat.send(`FACT-${n} ${"padding ".repeat(200)}`);
}

/** Answers requests for summaries with `steps`, and those for titles apart from them. */
function summaries(chat: TestChat, ...steps: Step[]) {
  const requests: string[] = [];
  chat.script.task.otherwise = (request) => {
    if (!request.prompt.includes("Write a summary")) return say("A title")(request);
    requests.push(request.prompt);
    return (steps.shift() ?? say(`GIST-${requests.length} ${chat.id}`))(request);
  };
  return requests;
}

const firstWords = async (chat: TestChat, page?: { limit?: number; before?: string }) =>
  (await chat.commands.transcript(page)).messages.map((message) => textOf(message)!.split(" ")[0]);

describe.each(DATABASES)("controlling a chat, on the %s database", (kind) => {
  const rig = useRig(kind);

  test("a steer reaches the next step and cancels nothing", async () => {
    const chat = rig.chat(call(["write", { label: "a", mode: "hold" }]));
    const reader = await chat.begin();
    await chat.saw("start a");
    await chat.commands.steer("Use metres.");
    await reader.sees("Use metres.");
    chat.release("a");
    expect(await reader.end()).toMatchObject({ status: "completed", steers: [] });
    expect([chat.script.requests[1]!.texts("user").at(-1), chat.calls]).toEqual([
      "Use metres.",
      ["start a", "effect a"],
    ]);
    await expect(chat.commands.steer("Late.")).rejects.toMatchObject({ code: "conflict" });
  });

  test("a steer that comes with the natural end gets one more step", async () => {
    const chat: TestChat = await rig.ownChat(
      {},
      afterWriting("step.ended", () => chat.commands.steer("Also this.")),
      say("One. "),
      say("Two."),
    );
    await chat.send();
    expect((await chat.last()).parts.map(({ type }) => type)).toEqual([
      "step-start",
      "text",
      "steering-message",
      "step-start",
      "text",
    ]);
  });

  test("an accepted steer outlives Stop", async () => {
    const chat = rig.chat(hang("So far"));
    const reader = await chat.begin();
    await reader.sees("So far");
    await chat.commands.steer("Remember me.");
    await chat.commands.stop();
    await reader.end();
    expect(reader.message!.parts.at(-1)).toMatchObject({ type: "steering-message", parts: [{ text: "Remember me." }] });
    const next = await chat.goesOn();
    expect([next.texts("user")[1], remindersIn(next)]).toEqual(["Remember me.", [0, 0, 1]]);
  });

  test("a watcher sees the run from its first attempt, and its leaving stops nothing", async () => {
    const chat = rig.chat(call(["publish", { label: "a" }]), count());
    await chat.send();
    expect(await chat.commands.watch()).toBeUndefined();
    const reader = await chat.answer(0, { approved: true });
    await reader.sees("3 ");
    (await chat.commands.watch())!.close();
    const watcher = new Reader(chat, (await chat.commands.watch())!);
    await watcher.sees("12 ");
    await expect(chat.begin()).rejects.toMatchObject({ code: "conflict" });
    await chat.commands.stop();
    expect(await watcher.end()).toEqual(await reader.end());
  });

  test("the answer to a hook can name another model", async () => {
    const chat = rig.chat(call(["publish", { label: "a" }]));
    await chat.send("Go on.", { model: "first" });
    await (await chat.answer(0, { approved: true }, { model: "second" })).end();
    expect(chat.script.requests.map(({ body }) => body.model)).toEqual(["first", "second"]);
  });

  test("editing makes a branch, and the selection is stored", async () => {
    const chat = rig.chat(say("A1"), say("A2"), say("A3"), say("B2"));
    for (const text of ["One", "Two", "Three"]) await chat.send(text);
    const [, , two, secondAnswer] = (await chat.commands.transcript()).messages;
    const edit = await chat.begin("Other", { replaces: two!.id });
    await edit.end();
    expect(await firstWords(chat)).toEqual(["One", "A1", "Other", "B2"]);
    expect((await chat.commands.transcript()).branches).toEqual({ [edit.runId]: [secondAnswer!.id, edit.runId] });
    await chat.commands.select(secondAnswer!.id);
    expect((await chat.goesOn()).texts("assistant")).toEqual(["A1", "A2", "A3"]);
  });

  test("a long chat is read by pages, and has the right history on each of its branches", async () => {
    const chat = rig.chat(...Array.from({ length: 12 }, (_, n) => say(`A${n}`)));
    for (let n = 0; n < 12; n++) await chat.send(`Q${n}`);
    const end = await chat.commands.transcript({ limit: 3 });
    expect([await firstWords(chat, { limit: 3 }), end.hasMore]).toEqual([["A10", "Q11", "A11"], true]);
    expect(await firstWords(chat, { limit: 3, before: end.messages[0]!.id })).toEqual(["Q9", "A9", "Q10"]);
    const all = await chat.commands.transcript({ limit: 24 });
    expect([all.messages.length, all.hasMore]).toEqual([24, false]);
    await chat.send("Edit", { replaces: all.messages[18]!.id });
    expect((await chat.goesOn()).texts("assistant").slice(7)).toEqual(["A7", "A8", "ok"]);
    await chat.commands.select(all.messages[19]!.id);
    expect((await chat.goesOn()).texts("assistant").slice(9)).toEqual(["A9", "A10", "A11"]);
  });

  test("a chat is nobody else's", async () => {
    const chat = rig.chat(hang("Private"));
    const reader = await chat.begin();
    const stranger = chat.agent.chat(chat.id, "stranger");
    const message = { parts: [{ type: "text" as const, text: "Hello" }] };
    const tries = [
      stranger.stop(reader.runId),
      stranger.steer("x"),
      stranger.watch(),
      stranger.transcript(),
      stranger.prompt({ message }),
      stranger.compact(),
      stranger.select(reader.runId),
      stranger.details(reader.runId),
      stranger.answer(new Map()),
    ];
    for (const result of await Promise.allSettled(tries))
      expect(result).toMatchObject({ reason: { code: "not-found" } });
    expect(endingOf(await chat.commands.stop())).toBe("cancelled: user");
    await reader.end();
  });

  test("a summary builds on the one before, deletes nothing, and keeps a pending reminder", async () => {
    const chat = rig.chat();
    const asked = summaries(chat);
    await addTurns(chat, 0, 5);
    await chat.commands.compact({ instructions: "Keep numbers." });
    expect(asked[0]).toMatch(/Keep numbers\..*FACT-0.*FACT-3/s);
    expect((await chat.goesOn()).prompt).toMatch(/^(?!.*FACT-0).*GIST-1.*FACT-4/s);

    chat.script.add(hang(`Cut short ${"padding ".repeat(2000)}`));
    const reader = await chat.begin();
    await reader.sees("Cut short");
    await chat.commands.stop();
    await reader.end();
    await chat.commands.compact();
    expect(asked[1]).toMatch(/^(?!.*(FACT-0|Cut short)).*GIST-1.*FACT-4/s);
    const next = await chat.goesOn();
    expect([next.prompt.includes("GIST-2"), next.prompt.includes("FACT-4"), remindersIn(next)]).toEqual([
      true,
      false,
      [0, 0, 1],
    ]);
    expect(await firstWords(chat)).toContain("FACT-0");
  });

  test("a summary that is stopped, dropped, failed or empty replaces nothing", async () => {
    const chat = rig.chat();
    const asked = summaries(chat, hang("HALF"), hang("HALF"), refuse(400, "No"), say(" "));
    await addTurns(chat, 0, 3);
    const before = (await chat.commands.transcript()).messages;
    const caller = new AbortController();
    for (const [n, cancel] of [() => chat.commands.stop(), () => caller.abort()].entries()) {
      const refused = expect(chat.commands.compact({ signal: caller.signal })).rejects.toThrow(/stopped|aborted/);
      await expect.poll(() => asked.length).toBe(n + 1);
      await cancel();
      await refused;
    }
    for (const _ of ["failed", "empty"])
      await expect(chat.commands.compact()).rejects.toThrow(/could not be summarised/);
    expect((await chat.commands.transcript()).messages).toEqual(before);
    const next = await chat.goesOn();
    expect([next.prompt.includes("FACT-0"), remindersIn(next)]).toEqual([true, [0, 0, 0, 0]]);
  });

  test("an overflow is compacted, in pieces if the summary overflows too, and the step is repeated", async () => {
    const chat = rig.chat();
    const asked = summaries(chat, overflow);
    await addTurns(chat, 0, 5);
    chat.script.add(overflow, say("Fits."));
    const reader = await chat.begin();
    expect(await reader.end()).toMatchObject({ status: "completed", usage: { estimated: false } });
    expect(asked[2]).toMatch(/^(?!.*FACT-0).*GIST-2.*FACT-3/s);
    expect(chat.script.requests.at(-1)!.prompt).toMatch(/^(?!.*FACT-0).*GIST-3/s);
    await chat.send("Again", { regenerate: true, replaces: reader.runId });
    expect(chat.script.requests.at(-1)!.prompt).toContain("GIST-3");
  });

  test("a message that is too long to summarise at once is summarised whole, in pieces", async () => {
    const chat = rig.chat();
    const asked = summaries(chat, overflow, overflow);
    const words = Array.from({ length: 2000 }, (_, n) => `w${n}`);
    await chat.send(`${chat.id} ${words.join(" ")}`);
    await chat.commands.compact();
    expect(
      asked
        .slice(2)
        .join(" ")
        .match(/\bw\d+\b/g),
    ).toEqual(words);
  });

  test("a run that overflows by itself has its own earlier steps summarised", async () => {
    const chat = rig.chat(call(["write", { label: "a", times: 5000 }]), call(["write", { label: "b" }]), overflow);
    summaries(chat);
    expect(endingOf(await chat.send("The task."))).toBe("completed");
    const last = chat.script.requests.at(-1)!;
    expect([last.texts("tool"), last.texts("user")[1]]).toEqual([["did b"], `The task. ${chat.id}`]);
    await chat.goesOn();
  });

  test("a known window is compacted before it is full, and an unknown one never", async () => {
    for (const env of [{ SAYWHEN_CONTEXT_TOKENS: "4000" }, {}]) {
      const chat = await rig.ownChat(env as Record<string, string>, undefined);
      const asked = summaries(chat);
      await addTurns(chat, 0, 9);
      expect(asked.length > 0).toBe("SAYWHEN_CONTEXT_TOKENS" in env);
    }
  });

  test("a model that finishes with nothing to say has completed, also after a call", async () => {
    const chat = rig.chat(say(), say("\n", " "), call(["write", { label: "a" }]), say());
    for (const _ of ["nothing", "blanks", "a call"]) expect(endingOf(await chat.send())).toBe("completed");
    expect((await chat.goesOn()).texts("tool")).toEqual(["did a"]);
  });

  test("NUL and halves of surrogate pairs lose no turn", async () => {
    const odd = "a\0b\ud83d";
    const chat = rig.chat(call(["write", { label: odd }]), say("x\0", "\ud83d", "\ude42", "\ud83d"));
    expect(endingOf(await chat.send(odd))).toBe("completed");
    expect(await firstWords(chat)).toEqual([odd, expect.stringContaining("x\0🙂")]);
    await chat.goesOn();
  });
});
