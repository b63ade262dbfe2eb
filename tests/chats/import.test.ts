import { randomUUID as newId } from "node:crypto";
import { gzipSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import iconv from "iconv-lite";
import { describe, expect, test, vi } from "vitest";
import { LEFT_OUT } from "../../lib/chats/import/imported-chat.ts";
import { loadAlternatives } from "../../lib/db/chat-rows.ts";
import { DATABASES } from "../support/database.ts";
import { chatGptChat, claudeChat, PNG, TRIP, tripChat } from "./samples.ts";
import { answer, STEP, useChats } from "./support.ts";

const json = (value: unknown) => strToU8(JSON.stringify(value));
const TRIP_TEXTS = ["Where to in May?", "Try Zürich, for 90 € a night.", "By train?", "Six hours."];

describe.each(DATABASES)("import (%s)", (kind) => {
  const world = useChats(kind);
  async function importAsNewUser(file: string | object) {
    const user = newId();
    const report = await world.import(user, file);
    const { chats } = await world.chats.list(user);
    const leftOut = Object.fromEntries(report.leftOut.map(({ what, count }) => [what, count]));
    return { user, report, leftOut, chats, id: chats[0]?.id ?? "" };
  }

  test("ChatGPT's branches, selection, title and dates are kept", async () => {
    const { id, chats } = await importAsNewUser([tripChat()]);
    expect(chats).toEqual([{ id, title: "A trip", pinned: false, updatedAt: 1_700_000_008_500 }]);
    expect(await world.texts(id)).toEqual(TRIP_TEXTS);
    expect((await loadAlternatives(world.database, id)).sort()).toEqual([
      ["a1", "a4"],
      ["a2", "a3"],
    ]);
    expect((await world.messages(id))[1]!.metadata).toMatchObject({ status: "completed", model: "gpt-4o" });
    expect((await world.messages(id))[3]!.metadata!.context).toEqual({ tokens: 19 });
  });

  const pretty = JSON.stringify([tripChat()], null, 2).replaceAll("\n", "\r\n");
  const zipped = zipSync({ "export/conversations.json": json([tripChat()]), "__MACOSX/._conversations.json": PNG });
  test.each([
    ["with a byte order mark", Buffer.from(`\ufeff${pretty}\r\n`)],
    ["in UTF-16", Buffer.from(`\ufeff${pretty}`, "utf16le")],
    ["in Windows-1252", iconv.encode(pretty, "win1252")],
    ["of one chat, with no list around it", tripChat()],
    ["inside an object", { version: 3, conversations: [tripChat()] }],
    ["zipped again by a Mac", zipped],
    [
      "split over several files",
      zipSync({ "conversations-000.json": json([]), "conversations-001.json": json([tripChat()]) }),
    ],
    ["in a zip in a zip", zipSync({ "User Online Activity/Conversations__1-chatgpt-0001.zip": zipped })],
  ])("an export %s gives the same", async (_, file) => {
    expect(await world.texts((await importAsNewUser(file)).id)).toEqual(TRIP_TEXTS);
  });

  test("ChatGPT's reasoning, citations, code and images come along, and the rest is reported", async () => {
    const image = (id: string) => ({ content_type: "image_asset_pointer", asset_pointer: `sediment://${id}` });
    const cite = "\ue200cite\ue202turn0search1\ue201";
    const chat = chatGptChat("rich", "Rich", [
      ["c", "root", "user", { content_type: "user_editable_context", user_profile: "I live in Bern" }],
      [
        "u",
        "c",
        "user",
        { content_type: "multimodal_text", parts: [image("file_01"), "What is it?"] },
        {
          metadata: {
            attachments: [
              { id: "file_01", name: "dot.png" },
              { id: "file-gone", name: "a.pdf" },
            ],
          },
        },
      ],
      [
        "t",
        "u",
        "assistant",
        { content_type: "thoughts", thoughts: [{ summary: "Looking", content: "It is small." }] },
      ],
      ["w", "t", "assistant", { content_type: "code", text: "search('dot')" }, { recipient: "web" }],
      ["r", "w", "tool", "Raw results"],
      ["p", "r", "assistant", { content_type: "code", text: "print(1)" }, { recipient: "python" }],
      [
        "a",
        "p",
        "assistant",
        `A dot ${cite}.`,
        { metadata: { content_references: [{ matched_text: cite, alt: "([W](https://w.test))" }] } },
      ],
      [
        "v",
        "a",
        "user",
        { content_type: "multimodal_text", parts: [{ content_type: "audio_transcription", text: "Thanks" }] },
      ],
    ]);
    const { user, id, leftOut } = await importAsNewUser(
      zipSync({ "conversations.json": json([chat]), "file_01.dat": PNG }),
    );
    const [question, reply, , unanswered] = await world.messages(id);
    expect(question!.parts).toMatchObject([
      { filename: "dot.png", mediaType: "image/png" },
      { text: expect.stringContaining("“a.pdf” was not imported") },
      { text: "What is it?" },
    ]);
    expect(reply!.parts.slice(1)).toMatchObject([
      { type: "reasoning", text: "It is small." },
      { type: "text", text: "```python\nprint(1)\n```\n\nA dot ([W](https://w.test))." },
    ]);
    expect(unanswered!.metadata).toMatchObject({ status: "failed" });
    expect(await world.files(user, id)).toMatchObject([{ name: "dot.png", size: PNG.length }]);
    expect(leftOut).toEqual({ [LEFT_OUT.context]: 1, [LEFT_OUT.tools]: 2, [LEFT_OUT.missingFile]: 1 });
  });

  test("a picture that ChatGPT drew is shown under its answer, and one that is missing is reported", async () => {
    const drawn = (id: string) => ({
      content_type: "multimodal_text",
      parts: [
        {
          content_type: "image_asset_pointer",
          asset_pointer: `file-service://${id}`,
          metadata: { dalle: { prompt: "A dot" } },
        },
      ],
    });
    const chat = chatGptChat("art", "Art", [
      ["u", "root", "user", "Draw two dots"],
      ["first", "u", "tool", drawn("file-a")],
      ["second", "first", "tool", drawn("file-b")],
      ["a", "second", "assistant", "Here they are."],
    ]);
    const { id, leftOut } = await importAsNewUser(zipSync({ "conversations.json": json([chat]), "file-a-1.dat": PNG }));
    const { parts, metadata } = (await world.messages(id))[1]!;
    expect(parts.filter(({ type }) => type !== "step-start")).toMatchObject([
      { input: { prompt: "A dot" }, toolMetadata: { files: [{ name: "picture-1.png", kind: "image" }] } },
      { output: expect.stringContaining("was not imported") },
      { text: "Here they are." },
    ]);
    expect([metadata!.status, leftOut]).toEqual(["completed", { [LEFT_OUT.missingFile]: 1 }]);
  });

  test("a long chat goes in by batches, and an import that broke off among them is completed by the next", async () => {
    const user = newId();
    const turns = Array.from({ length: 240 }, (_, number) => ({
      text: `Message ${number}`,
      created_at: 1.7e9 + number,
    }));
    const file = [claudeChat("long", "Long", turns)];
    const { transaction } = world.database;
    const spy = vi
      .spyOn(world.database, "transaction")
      .mockImplementationOnce(transaction)
      .mockImplementationOnce(transaction);
    spy.mockRejectedValueOnce(Object.assign(new Error("gone"), { code: "ECONNRESET" }));
    await expect(world.import(user, file)).rejects.toThrow("gone");
    spy.mockRestore();
    expect((await world.chats.list(user)).chats).toEqual([]);
    expect(await world.import(user, file)).toMatchObject({ added: 1, updated: 0 });
    const [chat] = (await world.chats.list(user)).chats;
    expect(await world.texts(chat!.id)).toEqual(turns.map(({ text }) => text));
  });

  test("Claude's thinking, artifacts, documents and branches come along", async () => {
    const content = [
      { type: "thinking", thinking: "Add them." },
      { type: "tool_use", name: "web_search", input: { query: "sum" } },
      { type: "tool_result", content: [] },
      { type: "tool_use", name: "artifacts", input: { command: "create", language: "js", content: "1 + 2" } },
      { type: "text", text: "Three." },
    ];
    const attachments = [{ file_name: "n.csv", extracted_content: "1,2" }];
    const chat = claudeChat("c", "", [
      { text: "Sum these", attachments, files: [{ file_name: "n.csv" }, { file_name: "photo.jpg" }] },
      { text: "Four." },
      { sender: "assistant", parent_message_uuid: "c-0", text: "Add them.Three.", content },
    ]);
    const file = zipSync({
      "conversations.json": json([chat, claudeChat("e", "", [])]),
      "projects.json": json([{ name: "P" }]),
    });
    const { user, id, chats, leftOut } = await importAsNewUser(file);
    expect(chats).toMatchObject([{ title: "Sum these" }]);
    expect((await world.texts(id))[1]).toBe("```js\n1 + 2\n```\n\nThree.");
    expect(await loadAlternatives(world.database, id)).toEqual([["c-1", "c-2"]]);
    expect(await world.read(user, id, "n.csv")).toEqual({ kind: "text", text: "1,2" });
    expect(leftOut).toEqual({
      [LEFT_OUT.tools]: 1,
      [LEFT_OUT.missingFile]: 1,
      [LEFT_OUT.empty]: 1,
      [LEFT_OUT.projects]: 1,
    });
  });

  test("importing twice, also at once, makes no copies", async () => {
    const user = newId();
    const reports = await Promise.all([1, 2, 3].map(() => world.import(user, [tripChat()])));
    expect(reports.map(({ added, unchanged }) => `${added}${unchanged}`).sort()).toEqual(["01", "01", "10"]);
    expect((await world.chats.list(user)).chats).toHaveLength(1);
  });

  test("a later export adds its new turns, and leaves alone what was done here", async () => {
    const { user, id } = await importAsNewUser([tripChat()]);
    const turn = (number: number, parent: string): typeof TRIP => [
      [`u${number}`, parent, "user", `Question ${number}`],
      [`a${number}`, `u${number}`, "assistant", `Answer ${number}`],
    ];
    expect(await world.import(user, [chatGptChat("trip", "A trip", [...TRIP, ...turn(5, "a2")])])).toMatchObject({
      updated: 1,
    });
    expect((await world.texts(id)).at(-1)).toBe("Answer 5");

    const latest = [chatGptChat("trip", "A trip", [...TRIP, ...turn(5, "a2"), ...turn(6, "a5")])];
    const stored = await world.turn(user, id, "Asked here", [STEP]);
    expect((await world.import(user, latest)).leftOut).toMatchObject([{ what: LEFT_OUT.busy }]);
    await world.append(stored, answer("Answered here").slice(1));
    expect(await world.import(user, latest)).toMatchObject({ updated: 1 });
    expect((await world.texts(id)).at(-1)).toBe("Answered here");
  });

  test("a chat that cannot be read, or the end of the file, costs no other chat", async () => {
    const ring = chatGptChat("ring", "Ring", [
      ["x", "y", "user", "?"],
      ["y", "x", "assistant", "!"],
    ]);
    const text = JSON.stringify([{ title: "Odd", mapping: 5 }, ring, null, tripChat(), tripChat()]);
    const { report } = await importAsNewUser(text.slice(0, -50));
    expect(report).toMatchObject({ added: 1, problem: expect.stringContaining("cut off") });
    expect(report.leftOut).toEqual([{ what: LEFT_OUT.unreadable, count: 3, examples: ["Odd", "Ring"] }]);
  });

  test.each([
    ["nothing", "", /is empty/],
    ["a web page", "<!doctype html>", /not an export/],
    ["other JSON", '[{"id":1}]', /not an export/],
    [
      "Claude's manifest",
      '{"version":2,"data_files":[{"export_url":"https://x.test"}]}',
      /manifest of a Claude export/,
    ],
    ["DeepSeek's export", '[{"inserted_at":"2025-01-01","mapping":{}}]', /from DeepSeek/],
    ["another app's later version", '{"version":4,"history":[]}', /not an export/],
    ["a backup", '{"format":"saywhen-backup","version":1}\n{"table":"chats"}\n', /saywhen restore/],
    ["a packed backup", gzipSync("{}"), /saywhen restore/],
    ["no chats", "[]", /no chats/],
    ["a newer format", '{"format":"saywhen","version":2,"chats":[]}', /newer release/],
    ["endless brackets", "[".repeat(100_000), /nested/],
    ["another zip", zipSync({ "photo.png": PNG }), /holds no conversations.json/],
    ["half a zip", zipped.subarray(0, 200), /damaged or incomplete/],
  ])("%s is refused, with the reason", async (_, file, reason) => {
    const refusal = { code: "malformed", message: expect.stringMatching(reason) };
    await expect(world.import(newId(), file)).rejects.toMatchObject(refusal);
  });

  test("it reports progress, and stops when its client leaves", async () => {
    const [user, client] = [newId(), new AbortController()];
    const many = Array.from({ length: 2000 }, (_, number) => claudeChat(`c${number}`, "Chat", [{ text: "Hi" }]));
    const reply = await world.chats.import(user, new Blob([json(many)]).stream(), client.signal);
    client.abort();
    const lines = (await reply.text())
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(lines[0]).toEqual({ type: "progress", chats: 1, fraction: expect.closeTo(0.1, 0) });
    expect(lines.at(-1).type).toBe("progress");
  });
});
