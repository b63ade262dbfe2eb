import { randomUUID as newId } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { indexSome } from "../../lib/chats/search/index-runs.ts";
import { settleTitle } from "../../lib/db/chat-rows.ts";
import type { Snippet } from "../../lib/protocol/chats.ts";
import { DATABASES } from "../support/database.ts";
import { claudeChat } from "./samples.ts";
import { answer, COMPLETED, STEP, STEP_END, said, useChats } from "./support.ts";

const shown = (snippet: Snippet) => snippet.map(({ text, match }) => (match ? `[${text}]` : text)).join("");

describe.each(DATABASES)("search (%s)", (kind) => {
  const world = useChats(kind);
  const find = async (user: string, query: string) =>
    (await world.chats.search(user, query)).messages.map(({ snippet }) => shown(snippet));

  test.each([
    ["Pack the **lanterns** tonight", "tonight LANT", "Pack the [lant]erns [tonight]"],
    ["Ein Café in der Straße", "cafe strasse", "Ein [Café] in der [Straße]"],
    ["Cafe\u0301 noir", "café", "[Cafe\u0301] noir"],
    ["我们明天去北京大学参观", "北京", "我们明天去[北京]大学参观"],
    ["我喜欢猫", "猫", "我喜欢[猫]"],
    ["東京タワーでReactを学ぶ", "ﾀﾜｰ react", "東京[タワー]で[React]を学ぶ"],
    ["ガラスのデータ", "データ", "ガラスの[データ]"],
    ["서울에서 만나요", "서울", "[서울]에서 만나요"],
    ["ฉันชอบกินข้าวผัด", "ข้าว", "ฉันชอบกิน[ข้าว]ผัด"],
    ["मुझे हिंदी पसंद है", "हिंदी", "मुझे [हिंदी] पसंद है"],
    ["قرأت الكِتاب أمس", "كتاب", "قرأت ال[كِتاب] أمس"],
    ["ΟΔΟΣ и Москва", "οδός МОСКВА", "[ΟΔΟΣ] и [Москва]"],
    ["Call read_file('a.txt') 🎉", "read_file( 🎉", "Call [read]_[file]('a.txt') [🎉]"],
    ["a NUL\0and half \ud83d of a pair", "pair", "a NUL and half \ufffd of a [pair]"],
  ])("%s is found by %s", async (text, query, snippet) => {
    const user = newId();
    await world.turn(user, newId(), "Hi", answer(text));
    expect(await find(user, query)).toEqual([snippet]);
    expect(await find(newId(), query)).toEqual([]);
  });

  test("pairs of letters that stand apart are no match", async () => {
    const user = newId();
    await world.turn(user, newId(), "東京と京都", answer("はい"));
    expect(await find(user, "東京都")).toEqual([]);
  });

  test("any text can be stored and searched for", async () => {
    const user = newId();
    const texts = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: "grapheme" }), fc.string());
    for (const text of fc.sample(texts, { seed: 1, numRuns: 40 })) {
      const { run } = await world.turn(user, newId(), `${text} end`, [COMPLETED]);
      const { messages } = await world.chats.search(user, `${text} end`);
      expect(
        messages.map(({ runId }) => runId),
        JSON.stringify(text),
      ).toContain(run.id);
    }
    expect(await find(user, "' & !(:* \\")).toEqual([]);
  });

  test("a word at the end of a very long message is found, with a short snippet", async () => {
    const user = newId();
    const filler = Array.from({ length: 20_000 }, (_, number) => `w${number}`).join(" ");
    await world.turn(user, newId(), `${filler} needle ${"x".repeat(5000)}`, [COMPLETED]);
    expect(await find(user, "needle")).toEqual([expect.stringMatching(/^…w\d+ .{0,30}\[needle\] x{100,200}…$/)]);
  });

  test("a hit names its run, also on another branch, and a repeated question is one hit", async () => {
    const [user, chatId] = [newId(), newId()];
    const { run } = await world.turn(user, chatId, "Name a bird", answer("Heron"));
    await world.turn(user, chatId, "Name a bird", answer("Wren"), null);
    const { messages } = await world.chats.search(user, "heron");
    expect(messages).toMatchObject([{ chatId, runId: run.id, role: "assistant", title: "A chat" }]);
    expect(await find(user, "bird")).toEqual(["Name a [bird]"]);
  });

  test("it follows a run as it grows, once, however many index it at a time", async () => {
    const user = newId();
    const stored = await world.turn(user, newId(), "Otters", [STEP]);
    expect(await find(user, "otters")).toEqual(["[Otters]"]);
    await world.append(stored, [
      { type: "steer.accepted", id: "s", text: "and stoats" },
      said("Weasels"),
      STEP_END,
      COMPLETED,
    ]);
    await Promise.all([indexSome(world.database), indexSome(world.database), indexSome(world.database)]);
    const count = "select count(*)::int from passages where user_id = $1";
    expect(await world.database.prepared(count, [user])).toEqual([[2]]);
    expect([await find(user, "stoats"), await find(user, "weasels")]).toEqual([["Otters and [stoats]"], ["[Weasels]"]]);
  });

  test("titles are found as the model writes them and as the user changes them, until the chat is deleted", async () => {
    const [user, id] = [newId(), newId()];
    const titles = async (query: string) =>
      (await world.chats.search(user, query)).titles.map(({ title }) => shown(title));
    await world.turn(user, id, "Hi", answer("Hello"));
    expect(await titles("chat")).toEqual(["A [chat]"]);
    await settleTitle(world.database, id, "Polite greetings");
    expect([await titles("chat"), await titles("greet")]).toEqual([[], ["Polite [greet]ings"]]);
    await world.chats.change(user, id, { title: "挨拶の練習" });
    expect([await titles("greet"), await titles("練習")]).toEqual([[], ["挨拶の[練習]"]]);
    await world.chats.delete(user, id, async () => {});
    expect([await titles("練習"), await find(user, "hello")]).toEqual([[], []]);
  });

  test("pages reach every title, also when the messages end first", async () => {
    const user = newId();
    const chats = Array.from({ length: 53 }, (_, at) =>
      claudeChat(`t${at}`, `Heron ${at}`, [{ text: at ? "Hi" : "A heron" }]),
    );
    await world.import(user, chats);
    while (await indexSome(world.database));
    const first = await world.chats.search(user, "heron");
    const second = await world.chats.search(user, "heron", first.cursor);
    expect(new Set([...first.titles, ...second.titles].map(({ chatId }) => chatId)).size).toBe(53);
    expect([first.messages.length, second.titles.length, second.messages, second.cursor]).toEqual([
      1,
      3,
      [],
      undefined,
    ]);
  });

  test("pages reach every match, newest first, however far back it lies", async () => {
    const user = newId();
    const messages = Array.from({ length: 1200 }, (_, number) => ({
      text: `${number} ${number % 40 === 0 ? "tern" : "gull"}`,
      created_at: new Date(Date.UTC(2025, 5, 1, 0, number)).toISOString(),
    }));
    await world.import(user, [claudeChat("long", "Birds", messages)]);
    while (await indexSome(world.database));
    const first = await world.chats.search(user, "tern");
    const second = await world.chats.search(user, "tern", first.cursor);
    const numbers = [...first.messages, ...second.messages].map(({ snippet }) => Number(snippet[0]!.text));
    expect(numbers).toEqual(Array.from({ length: 30 }, (_, index) => 1160 - index * 40));
    expect([second.cursor, (await find(user, "gull")).length]).toEqual([undefined, 20]);
  });
});
