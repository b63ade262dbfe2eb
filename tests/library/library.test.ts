import { getEventListeners } from "node:events";
import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { jsonSchema } from "ai";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { type BlockedRun, type Chat, type ChatChunk, openAgent } from "../../lib/library/index.ts";
import { textIn } from "../server/support.ts";
import { newDataDir } from "../support/database.ts";
import { call, hang, refuse, type Step, say, silence, startModelServer } from "../support/model-server.ts";

const server = await startModelServer();
const dataDir = await newDataDir();
const blocked: BlockedRun[] = [];
const agent = await openAgent({
  dataDir,
  env: { ...server.env, SAYWHEN_MCP_CONFIG: undefined },
  instructions: "Be brief.",
  onBlocked: (run) => blocked.push(run),
  tools: {
    double: { inputSchema: z.object({ n: z.number() }), needsApproval: true, execute: ({ n }) => n * 2 },
    greet: { inputSchema: jsonSchema({ type: "object" }), execute: (_, { ask }) => ask({ message: "Who?" }) },
    echo: { inputSchema: { type: "object", required: ["word"] }, execute: (_, { callId }) => callId },
    look_up: {
      inputSchema: z.object({ passage: z.any() }),
      execute({ passage }, { cite }) {
        cite([{ title: "Refunds", passage }]);
        return [{ passage }, "The wiki is a day old."];
      },
    },
  },
});
afterAll(async () => {
  await agent.close();
  await server.close();
  rmSync(dataDir, { recursive: true });
});

function scripted(...steps: Step[]) {
  const script = server.script(...steps);
  const chat = agent.chat(script.tag);
  const lastReceipt = async () => (await chat.messages()).at(-1)?.metadata;
  return { script, chat, tag: script.tag, lastReceipt, texts: async () => (await chat.messages()).map(textIn) };
}

describe("a signal", () => {
  test("that is already aborted starts nothing", async () => {
    const { chat, script, tag } = scripted();
    const signal = AbortSignal.abort(new Error("mine"));
    const calls = [chat.prompt(tag, { signal }), chat.stream(tag, { signal }).next(), chat.compact({ signal })];
    for (const call of [...calls, chat.answer("id", { approved: true }, { signal })]) {
      await expect(call).rejects.toBe(signal.reason);
    }
    expect([await chat.messages(), script.requests, await chat.abort()]).toEqual([[], [], undefined]);
  });

  test.each([
    ["aborted", "any value"],
    ["timeout", new DOMException("Too slow", "TimeoutError")],
  ])("ends a run as %s, and the call throws its reason once the text is stored", async (reason, thrown) => {
    const { chat, tag, texts, lastReceipt } = scripted(hang("Half"));
    const controller = new AbortController();
    const read = async () => {
      for await (const { type } of chat.stream(tag, controller)) if (type === "text-delta") controller.abort(thrown);
    };
    await expect(read()).rejects.toBe(thrown);
    expect([await texts(), await lastReceipt()]).toMatchObject([[tag, "Half"], { status: "cancelled", reason }]);
  });

  test("has no listener left after any kind of call", async () => {
    const { chat, tag } = scripted(say("One"), refuse(401, "No"), hang("Three"));
    const { signal } = new AbortController();
    await chat.prompt(tag, { signal });
    await expect(chat.prompt(tag, { signal })).rejects.toMatchObject({
      name: "RunFailed",
      receipt: { status: "failed" },
    });
    for await (const { type } of chat.stream(tag, { signal })) if (type === "text-delta") break;
    await chat.compact({ signal });
    await expect(chat.prompt("", { signal })).rejects.toMatchObject({ code: "malformed" });
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  test("cancels a compaction, which then changes nothing", async () => {
    const { chat, script, tag } = scripted(say("One"), say("Two"));
    await chat.prompt(tag);
    await chat.prompt(tag);
    await script.task.arrived(0);
    const before = await chat.messages();
    const controller = new AbortController();
    script.task.add(() => controller.abort());
    await expect(chat.compact(controller)).rejects.toSatisfy((error) => error === controller.signal.reason);
    expect(await chat.messages()).toEqual(before);
  });
});

test("leaving the loop has cancelled the run before the next statement", async () => {
  const { chat, tag, lastReceipt } = scripted(hang("Half"));
  for await (const { type } of chat.stream(tag)) if (type === "text-delta") break;
  expect(await lastReceipt()).toMatchObject({ status: "cancelled", reason: "aborted" });
});

test("abort() stops a prompt that was made in the same tick", async () => {
  const { chat, tag } = scripted(silence);
  const rejected = expect(chat.prompt(tag)).rejects.toMatchObject({ name: "AbortError" });
  expect(await chat.abort()).toMatchObject({ status: "cancelled", reason: "user" });
  await rejected;
});

describe("while a run is running", () => {
  test("a plain prompt rejects, and a steer joins it", async () => {
    const { chat, script, tag, lastReceipt } = scripted(hang("One"), say("Two"));
    const first = chat.prompt(tag);
    const request = await script.arrived(0);
    await expect(chat.prompt("Plain")).rejects.toMatchObject({ code: "conflict" });
    const leaver = new AbortController();
    const left = chat.prompt("Shorter", { whileRunning: "steer", signal: leaver.signal });
    const stayed = chat.prompt("In French", { whileRunning: "steer" });
    await expect.poll(async () => (await lastReceipt())?.steers).toHaveLength(2);
    leaver.abort("gone");
    await expect(left).rejects.toBe("gone");
    request.finish();
    expect(await stayed).toEqual(await first);
    expect((await script.arrived(1)).prompt).toMatch(/Shorter.*In French/s);
  });

  test("follow-ups go in order, and a withdrawn one leaves no trace", async () => {
    const { chat, script, tag, texts } = scripted(hang("One"), say("Two"), say("Three"));
    const withdrawn = new AbortController();
    const calls = [chat.prompt(tag), chat.prompt("Second", { whileRunning: "followUp" })];
    const never = chat.prompt("Never", { whileRunning: "followUp", signal: withdrawn.signal });
    calls.push(chat.prompt("Third", { whileRunning: "followUp" }));
    const request = await script.arrived(0);
    withdrawn.abort("withdrawn");
    await expect(never).rejects.toBe("withdrawn");
    request.finish();
    await Promise.all(calls);
    expect(await texts()).toEqual([tag, "One", "Second", "Two", "Third", "Three"]);
  });

  test("a follow-up waits for a run that blocks at once", async () => {
    const { chat, tag } = scripted(call(["double", { n: 1 }]), say("Doubled"), say("Followed"));
    const [first, next] = [chat.prompt(tag), chat.prompt("Next", { whileRunning: "followUp" })];
    const { calls } = await first;
    // Nothing happens while it rightly waits, so there is no event to wait for.
    await sleep(500);
    expect((await chat.answer(calls[0]!.id, { approved: true })).text).toBe("Doubled");
    expect((await next).text).toBe("Followed");
  });

  test("Stop withdraws the follow-ups too", async () => {
    const { chat, script, tag } = scripted(silence);
    const calls = [tag, "Next", "Last"].map((text) =>
      chat.prompt(text, { whileRunning: "followUp" }).catch((e) => e.name),
    );
    await script.arrived(0);
    await chat.abort();
    expect(await Promise.all(calls)).toEqual(["AbortError", "AbortError", "AbortError"]);
    expect(await chat.messages()).toHaveLength(2);
  });
});

describe("a program's own", () => {
  test("tools wait for an approval and for an answer, and it hears of each", async () => {
    const { chat, script, tag } = scripted(call(["double", { n: 21 }]), call(["greet", {}]), say("Done"));
    const approval = (await chat.prompt(tag)).calls[0]!;
    await expect(chat.answer(approval.id, { approved: "no" } as never)).rejects.toMatchObject({ code: "malformed" });
    const question = (await chat.answer(approval.id, { approved: true })).calls[1]!;
    expect(await chat.answer(question.id, { output: "Ada" })).toMatchObject({ status: "completed", text: "Done" });
    expect((await script.arrived(2)).texts("tool")).toEqual(["42", "Ada"]);
    expect(blocked.filter(({ chatId }) => chatId === tag).map(({ hooks }) => hooks)).toEqual([
      [{ callId: approval.id, tool: "double", hook: { kind: "approval" } }],
      [{ callId: question.id, tool: "greet", hook: { kind: "question", message: "Who?" } }],
    ]);
  });

  test("tool with plain JSON Schema has its input checked", async () => {
    const { chat, script, tag } = scripted(call(["echo", {}], ["echo", { word: "hi" }]));
    const { calls } = await chat.prompt(tag);
    expect(calls.map(({ outcome }) => outcome)).toEqual(["error", "done"]);
    expect((await script.arrived(1)).texts("tool")[1]).toBe(calls[1]!.id);
  });

  test("instructions and files reach the model", async () => {
    const { chat, script, tag } = scripted();
    await chat.prompt(tag, { files: [new File(["first file"], "a.txt"), { url: "data:text/plain,second%20file" }] });
    expect((await script.arrived(0)).prompt).toMatch(/Be brief\..*first file.*second file/s);
  });
});

test("close() ends runs and waits, and frees the folder for an agent with its own model", async () => {
  const { script, tag } = scripted(silence, say("Mine"));
  const ownDir = await newDataDir();
  onTestFinished(() => rmSync(ownDir, { recursive: true }));
  const first = await openAgent({ dataDir: ownDir, env: server.env });
  const chat = first.chat(tag);
  const calls = [chat.prompt(tag), chat.prompt(tag, { whileRunning: "followUp" })].map((it) => it.catch((e) => e.name));
  await script.arrived(0);
  await first.close();
  expect(await Promise.all(calls)).toEqual(["AbortError", "AbortError"]);
  await expect(chat.messages()).rejects.toMatchObject({ code: "unavailable" });

  const model = createOpenAICompatible({ name: "own", baseURL: server.url })("own-model");
  const next = await openAgent({ dataDir: ownDir, model, env: server.env });
  onTestFinished(next.close);
  expect(await next.chat(tag).prompt(tag)).toMatchObject({ text: "Mine", model: "own-model" });
  script.task.add(say("By the task model"));
  expect(await next.chat(tag).compact()).toEqual({ summary: "By the task model" });
});

test("`databaseSchema` keeps an agent's chats apart from another's in the same database", async () => {
  const { tag } = scripted(say("Kept"));
  const ownDir = await newDataDir();
  onTestFinished(() => rmSync(ownDir, { recursive: true }));
  async function inSchema<T>(databaseSchema: string | undefined, use: (chat: Chat) => Promise<T>) {
    const opened = await openAgent({ dataDir: ownDir, databaseSchema, env: server.env });
    return use(opened.chat(tag)).finally(opened.close);
  }
  await inSchema("assistant", (chat) => chat.prompt(tag));
  expect(await inSchema(undefined, (chat) => chat.messages())).toEqual([]);
  expect((await inSchema("assistant", (chat) => chat.messages())).map(textIn)).toEqual([tag, "Kept"]);
});

describe("beyond a prompt", () => {
  async function streamed(chunks: AsyncIterable<ChatChunk>) {
    let text = "";
    for await (const chunk of chunks) if (chunk.type === "text-delta") text += chunk.delta;
    return text;
  }

  test("the run streams on after an answer", async () => {
    const { chat, tag } = scripted(call(["double", { n: 2 }]), say("It is ", "four."));
    const { calls } = await chat.prompt(tag);
    expect(await streamed(chat.streamAnswer(calls[0]!.id, { approved: true }))).toBe("It is four.");
  });

  test("a prompt sets an effort, null clears it, and one out of range is refused by name", async () => {
    const { chat, script, tag } = scripted(say("One"), say("Two"));
    await expect(chat.prompt(tag, { temperature: 3 })).rejects.toThrow('"temperature" must be at most 2');
    await chat.prompt(tag, { effort: "high" });
    await chat.regenerate({ effort: null });
    expect(script.requests.map(({ body }) => body.reasoning_effort)).toEqual(["high", undefined]);
  });

  test("regenerating and editing replace a turn", async () => {
    const { chat, tag, texts } = scripted(say("One"), say("Two"), say("Three"), say("Four"), say("Five"));
    await expect(chat.regenerate()).rejects.toMatchObject({ code: "not-found" });
    const first = await chat.prompt(tag);
    await chat.prompt("More");
    expect(await streamed(chat.streamRegenerate())).toBe("Three");
    expect(await texts()).toEqual([tag, "One", "More", "Three"]);
    await chat.edit((await chat.messages())[2]!.id, "Less");
    expect(await texts()).toEqual([tag, "One", "Less", "Four"]);
    await chat.regenerate({ messageId: first.id });
    expect(await texts()).toEqual([tag, "Five"]);
  });

  test("a watcher that leaves stops nothing, and deleting stops the run and ends the watch", async () => {
    const { chat, script, tag } = scripted(hang("Half"));
    expect(await streamed(chat.watch())).toBe("");
    const cancelled = expect(chat.prompt(tag)).rejects.toMatchObject({ name: "AbortError" });
    const request = await script.arrived(0);
    for await (const { type } of chat.watch()) if (type === "text-delta") break;
    const watching = chat.watch();
    await watching.next();
    const listed = async () => (await agent.list()).chats.find(({ id }) => id === tag);
    expect([request.isOpen, (await listed())?.active?.status]).toEqual([true, "running"]);
    await chat.delete();
    await Promise.all([request.closed, cancelled]);
    expect([await streamed(watching), await listed(), await chat.messages()]).toEqual(["Half", undefined, []]);
  });
});

test("what a program's tool cites is numbered for the model, and is in the result", async () => {
  const { chat, script, tag } = scripted(
    call(["look_up", { passage: "Within 30 days." }], ["look_up", { passage: 5 }]),
  );
  const { sources, calls } = await chat.prompt(tag);
  expect(sources).toEqual([{ number: 1, title: "Refunds", passage: "Within 30 days." }]);
  expect(calls.map(({ outcome }) => outcome)).toEqual(["done", "error"]);
  expect(script.requests[1].texts("tool")[0]).toMatch(/\[1\] Refunds\nWithin 30 days\.\n<\/material>.*a day old\.$/s);
});
