// What the model is given, and which model.
import { afterEach, describe, expect, test, vi } from "vitest";
import { endingOf, outcomesOf, textOf, useRig } from "../support/agent-rig.ts";
import { call, hang, say } from "../support/model-server.ts";

describe("a run's context", () => {
  const rig = useRig("embedded");
  afterEach(() => void vi.useRealTimers());

  test("the day is the sender's, and a new one changes nothing that was sent before", async () => {
    const chat = rig.chat();
    chat.script.task.otherwise = say("GIST");
    vi.setSystemTime(new Date("2026-12-31T20:00:00Z"));
    await chat.send("First.", { timeZone: "Pacific/Honolulu" });
    await chat.send("Same day.", { timeZone: "Europe/Lisbon" });
    await chat.send(`Travelled. ${"Far. ".repeat(200)}`, { timeZone: "Pacific/Auckland" });
    const [first, second, third] = chat.script.requests;
    expect(first!.texts("system")[0]).toContain("Today is 2026-12-31.");
    expect(second!.texts("user").join()).not.toContain("Today");
    expect(third!.body.messages.slice(0, 4)).toEqual(second!.body.messages);
    expect(third!.texts("user").at(-1)).toMatch(/^<app-note>Today is now 2027-01-01\./);
    expect(JSON.stringify(await chat.commands.transcript())).not.toContain("Today");

    await chat.send("Later.", { timeZone: "Pacific/Auckland" });
    await chat.commands.compact();
    await chat.send("After the summary.", { timeZone: "Pacific/Auckland" });
    const { prompt } = chat.script.requests.at(-1)!;
    expect([prompt.includes("Travelled."), prompt.match(/2027-01-01/g)?.length]).toEqual([false, 1]);
  });

  test("Regenerate takes the steers along, and an edit does not", async () => {
    const chat = rig.chat(hang("Thinking"));
    const reader = await chat.begin();
    await reader.sees("Thinking");
    await chat.commands.steer("The budget is 500.");
    await chat.commands.stop();
    await reader.end();
    const again = await chat.begin("", { replaces: reader.runId, regenerate: true });
    await again.end();
    expect(chat.script.requests[1]!.texts("user")).toEqual([expect.stringMatching(/Go on.*The budget is 500/s)]);
    expect(JSON.stringify(again.message)).toContain("The budget is 500.");
    await chat.send("Something else.", { replaces: again.runId });
    expect(chat.script.requests[2]!.prompt).not.toContain("budget");
  });

  test("a branch comes back as it was left, though a rejected answer is newer", async () => {
    const chat = rig.chat(...["A1", "A2", "Rejected", "Edited"].map((text) => say(text)));
    await chat.send("Q1", { runId: "one" });
    await chat.send("Q2", { runId: "two" });
    await chat.send("", { replaces: "two", regenerate: true });
    await chat.commands.select("two");
    await chat.send("Q1, edited", { replaces: "one" });
    await chat.commands.select("one");
    const { messages } = await chat.commands.transcript();
    expect(messages.filter(({ role }) => role === "assistant").map(textOf)).toEqual(["A1", "A2"]);
  });

  test("a summary leaves the newest turn however long it is, and the meter falls", async () => {
    const chat = rig.chat();
    chat.script.task.otherwise = say("GIST");
    await chat.send(`OLDER ${"word ".repeat(2000)}`);
    await chat.send(`NEWEST ${"word ".repeat(4000)}`);
    await chat.commands.compact();
    const { tokens } = (await chat.last()).metadata!.context!;
    await expect(chat.commands.compact()).rejects.toMatchObject({ code: "conflict" });
    const { prompt, body } = await chat.goesOn();
    expect([prompt.includes("OLDER"), prompt.includes("NEWEST")]).toEqual([false, true]);
    expect(tokens / (JSON.stringify(body).length / 4)).toBeCloseTo(1, 1);
  });

  test.each([
    ["Chinese", "渡轮今天因为大雾晚点".repeat(600)],
    ["Russian", "Паром опаздывает. ".repeat(600)],
  ])("%s text is summarised before it passes the window", async (_, text) => {
    const chat = await rig.ownChat({ SAYWHEN_CONTEXT_TOKENS: "12000" }, undefined);
    chat.script.task.otherwise = say(`GIST ${chat.id}`);
    await chat.send(`FIRST ${text}`);
    await chat.send(text);
    expect(chat.script.requests[1]!.prompt).toMatch(/^(?!.*FIRST).*GIST/s);
  });

  test("a tool that succeeds just after Stop is done, and the model reads its result", async () => {
    const chat = rig.chat(call(["write", { label: "a", mode: "stubborn" }], ["write", { label: "b" }]));
    const reader = await chat.begin();
    await chat.saw("start a");
    const stopping = chat.commands.stop();
    await chat.saw("cancel a");
    chat.release("a");
    const receipt = await stopping;
    expect([endingOf(receipt), outcomesOf(receipt)]).toEqual(["cancelled: user", ["done", "not-started"]]);
    await reader.end();
    expect((await chat.goesOn()).texts("tool")[0]).toBe("did a");
  });

  test("a reader who is far behind gets a long answer in small batches, whole", async () => {
    const text = "🙂 long ".repeat(30_000);
    const chat = rig.chat(hang(`a${text}`));
    const reader = await chat.begin();
    await expect.poll(() => textOf(reader.message)?.length).toBe(text.length + 1);
    const late = (await chat.commands.watch())!;
    const batches = [(await late.next())!];
    await chat.commands.stop();
    for (let batch = await late.next(); batch; batch = await late.next()) batches.push(batch);
    const pieces = batches.map((batch) =>
      batch.map((chunk) => (chunk.type === "text-delta" ? chunk.delta : "")).join(""),
    );
    expect(pieces.join("")).toBe(`a${text}`);
    expect(pieces.filter((piece) => piece.length > 32_000 || !piece.isWellFormed())).toEqual([]);
    expect(batches.at(-1)!.at(-1)!.type).toBe("abort");
  });
});
