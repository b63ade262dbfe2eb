import { describe, expect, test } from "vitest";
import { changeChat } from "../../lib/chats/change-chat.ts";
import { endingOf, outcomesOf, TestChat, useRig } from "../support/agent-rig.ts";
import { DATABASES } from "../support/database.ts";
import { call, hang, say } from "../support/model-server.ts";

const publish = (label: string, mode?: string): [string, object] => ["publish", { label, mode }];

describe.each(DATABASES)("what is in force, on the %s database", (kind) => {
  const rig = useRig(kind);
  const grant = (chat: TestChat, allowedTools: string[]) => changeChat(rig.database, "user", chat.id, { allowedTools });

  test("a grant that is taken back holds for no call that has yet to start", async () => {
    const chat = rig.chat(call(publish("a", "hold"), publish("b")));
    await grant(chat, ["publish"]);
    const reader = await chat.begin();
    await chat.saw("start a");
    await grant(chat, []);
    chat.release("a");
    expect(outcomesOf(await reader.end())).toEqual(["done", "waiting"]);
    expect(outcomesOf(await (await chat.answer(1, { approved: true })).end())).toEqual(["done", "done"]);
  });

  test("a call that was approved only by its neighbour's Always asks again once that is taken back", async () => {
    const chat = rig.chat(call(publish("a", "hold"), publish("b")), call(publish("c")));
    await chat.send();
    const reader = await chat.answer(0, { approved: true, always: true });
    await chat.saw("start a");
    expect((await chat.commands.transcript()).options.allowedTools).toEqual(["publish"]);
    await grant(chat, []);
    chat.release("a");
    expect(outcomesOf(await reader.end())).toEqual(["done", "waiting"]);
    expect(outcomesOf(await (await chat.answer(1, { approved: true })).end())).toEqual(["done", "done", "waiting"]);
    expect(chat.calls).toEqual(["start a", "effect a", "start b", "effect b"]);
  });

  test("a grant that is given while a run goes on holds for its next call", async () => {
    const chat = rig.chat(call(["write", { label: "a", mode: "hold" }]), call(publish("b")), say("Done."));
    const reader = await chat.begin();
    await chat.saw("start a");
    await grant(chat, ["publish"]);
    chat.release("a");
    expect(outcomesOf(await reader.end())).toEqual(["done", "done"]);
  });

  test("another person's chat id is refused with the advice to take another", async () => {
    const chat = rig.chat();
    await chat.send();
    const refusal = { code: "not-found", message: expect.stringContaining("Take another id") };
    const message = { parts: [{ type: "text" as const, text: "Hello" }] };
    await expect(chat.agent.chat(chat.id, "other").prompt({ message })).rejects.toMatchObject(refusal);
    await expect(changeChat(rig.database, "other", chat.id, { pinned: true })).rejects.toMatchObject(refusal);
  });

  test("the limit on runs holds in a burst, also for answers to hooks, and frees itself", async () => {
    const env = { SAYWHEN_MAX_RUNS_PER_USER: "3" };
    const agents = [rig.newAgent(env), ...(kind === "server" ? [rig.newAgent(env)] : [])];
    await rig.database.isReachable();
    const newChat = (n: number, ...steps) => new TestChat(agents[n % agents.length]!, rig.model.script(...steps));
    const blocked = [0, 1, 2, 3].map((n) => newChat(n, call(publish("a")), hang("On")));
    for (const chat of blocked) await chat.send();
    const fresh = Array.from({ length: 24 }, (_, n) => newChat(n, hang("On")));
    const tries = await Promise.allSettled([
      ...blocked.map((chat) => chat.answer(0, { approved: true })),
      ...fresh.map((chat) => chat.begin()),
    ]);
    const started = tries.flatMap((tried) => (tried.status === "fulfilled" ? [tried.value] : []));
    expect(started).toHaveLength(3);
    expect(new Set(tries.flatMap((tried) => tried.reason?.code ?? []))).toEqual(new Set(["rate-limited"]));
    for (const { chat } of started) await chat.commands.stop();
    expect(endingOf(await newChat(0).send())).toBe("completed");
  });
});
