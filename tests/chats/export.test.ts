import { randomUUID as newId } from "node:crypto";
import { eq } from "drizzle-orm";
import { afterEach, describe, expect, test } from "vitest";
import { readPreferences } from "../../lib/accounts/preferences.ts";
import { LEFT_OUT } from "../../lib/chats/import/imported-chat.ts";
import { loadAlternatives, loadChat } from "../../lib/db/chat-rows.ts";
import { loadChatRuns } from "../../lib/db/read-runs.ts";
import { files } from "../../lib/db/schema/files.ts";
import { insertDeltas } from "../../lib/db/write-runs.ts";
import { docxOf, heading } from "../files/samples.ts";
import { DATABASES } from "../support/database.ts";
import { dataUrl, PNG, pdfOf } from "./samples.ts";
import { answer, COMPLETED, STEP, STEP_END, said, useChats } from "./support.ts";

describe.each(DATABASES)("export (%s)", (kind) => {
  const world = useChats(kind);
  const exportAll = async (user: string) => (await world.chats.exportAll(user)).text();
  const onlyChatOf = async (user: string) => (await world.chats.list(user)).chats[0]!.id;

  /** Branches, options, files, a call with its approval, a steer, a summary, a Stop and hostile text. */
  async function richChat(user: string) {
    const id = newId();
    await world.chats.change(user, id, { title: "All <of> it", pinned: true, instructions: "Be brief" });
    const [file] = await world.chats.files.accept(user, [
      { url: dataUrl(Buffer.from("é", "latin1")), filename: "a.txt" },
    ]);
    const image = await world.chats.files.ofChat(id, user).add({ name: "plot.png", content: PNG });
    const first = await world.turn(
      user,
      id,
      [
        { type: "file", file: file! },
        { type: "text", text: "Plot \0 \ud83d" },
      ],
      [
        STEP,
        { type: "part.written", id: "r", kind: "reasoning", text: "Hm.", extras: { google: { signature: "s" } } },
        { type: "call.requested", id: "c", tool: "plot", input: { of: "```" }, readOnly: false },
        STEP_END,
        { type: "hook.requested", id: "c", hook: { kind: "approval" } },
        { type: "run.blocked" },
        { type: "run.resumed" },
        { type: "hook.answered", id: "c", answer: { approved: true } },
        { type: "call.started", id: "c" },
        { type: "steer.accepted", id: "s", text: "In blue" },
        { type: "call.ended", id: "c", outcome: "done", output: "Drawn", files: [image] },
        COMPLETED,
      ],
    );
    await world.turn(user, id, "Again", [
      ...answer("No"),
      { type: "history.compacted", summary: "S", runId: first.run.id },
    ]);
    const stopped = [
      STEP,
      said("```js\nlet"),
      STEP_END,
      { type: "run.ended", ending: { status: "cancelled", reason: "user" } },
    ] as const;
    await world.turn(user, id, "As code", [...stopped], first.key);
    await world.turn(user, id, "Thanks", answer("Welcome"));
    await world.chats.change(user, id, { model: "big", allowedTools: ["plot"], onDisconnect: "continue" });
    return id;
  }

  /** Chats and files get new ids in a copy. */
  function withoutIds(json: string) {
    const [chat] = JSON.parse(json).chats;
    const ids: string[] = [chat.id, ...chat.files.map((file: { id: string }) => file.id)];
    return JSON.parse(ids.reduce((text, id, index) => text.replaceAll(`"${id}"`, `"#${index}"`), json));
  }

  test("another user of the server imports it whole, and keeps it when the first deletes theirs", async () => {
    const [first, second] = [newId(), newId()];
    const id = await richChat(first);
    await world.chats.change(first, id, { allowedTools: null });
    const exported = await exportAll(first);
    expect(exported).not.toContain("system-reminder");
    expect(await world.import(second, exported)).toEqual({ added: 1, updated: 0, unchanged: 0, leftOut: [] });
    const copy = await onlyChatOf(second);
    expect(await loadAlternatives(world.database, copy)).toEqual(await loadAlternatives(world.database, id));
    await world.chats.delete(first, id, async () => {});
    expect(withoutIds(await exportAll(second))).toEqual(withoutIds(exported));
    expect(await world.read(second, copy, "a.txt")).toEqual({ kind: "text", text: "é" });
  });

  test("a document's text, a scan's pictures and what was decided of them come along", async () => {
    const [first, second, id] = [newId(), newId(), newId()];
    const [document, scan] = await world.chats.files.accept(first, [
      { url: dataUrl(Buffer.from(docxOf(heading("Tides")))), filename: "a.docx" },
      { url: dataUrl(pdfOf([""])), filename: "scan.pdf" },
    ]);
    const abridged = { as: "outline", outline: "# Tides", characters: 3, pictures: 0 };
    await world.turn(
      first,
      id,
      [
        { type: "file", file: document, abridged },
        { type: "file", file: scan },
      ],
      answer("Seen."),
    );
    const exported = await exportAll(first);
    await world.import(second, exported);
    const again = await exportAll(second);
    expect(withoutIds(again)).toEqual(withoutIds(exported));
    const ids = JSON.parse(again).chats[0].files.map((file) => file.id);
    expect([...(await world.chats.files.contents(ids)).values()]).toEqual(
      expect.arrayContaining([
        { kind: "text", text: "# Tides" },
        { kind: "text", text: "[Page 1: no text]", pictures: [expect.any(String)] },
      ]),
    );
  });

  test("edits and undos come along on their branches, and a first-release file stays on all", async () => {
    const [first, second, id] = [newId(), newId(), newId()];
    const root = await world.turn(first, id, "Hi", answer("Hello."));
    const add = (name, content) => world.chats.files.ofChat(id, first).add({ name, content });
    const [old, written, mine] = [await add("old.md", "Old"), await add("a.md", "Written"), await add("b.md", "Mine")];
    await world.database.orm.update(files).set({ followsBranch: false }).where(eq(files.id, old.id));
    const writes = [
      { type: "call.requested", id: "c", tool: "write_file", input: {}, readOnly: false },
      { type: "files.written", id: "c", changes: [{ file: written }] },
      { type: "call.ended", id: "c", outcome: "done", output: "Wrote." },
    ];
    await world.turn(first, id, "Edit", [...answer("Fine."), { type: "file.edited", file: mine }]);
    const { run } = await world.turn(first, id, "Write", [STEP, STEP_END, ...writes, COMPLETED], root.key);
    const undone = (redo, file) => ({ type: "changes.undone", runId: run.id, redo, files: [{ name: "a.md", file }] });
    await world.turn(first, id, "Then", [...answer("Yes."), undone(false), undone(true, written)]);

    await world.import(second, await (await world.chats.exportAll(first)).text());
    await world.chats.delete(first, id, async () => {});
    const copy = (await world.chats.list(second)).chats[0]!.id;
    const names = async () => (await world.files(second, copy)).map(({ name }) => name);
    expect([await names(), await world.read(second, copy, "a.md")]).toMatchObject([
      ["a.md", "old.md"],
      { text: "Written" },
    ]);
    const edited = (await loadChatRuns(world.database, copy)).find(
      ({ run }) => run.events.at(-1).type === "file.edited",
    );
    await world.turn(second, copy, "Back", answer("Here."), edited.key);
    expect([await names(), await world.read(second, copy, "b.md")]).toMatchObject([
      ["b.md", "old.md"],
      { text: "Mine" },
    ]);
  });

  test("a later export brings the edit that followed the last turn of an earlier one, once", async () => {
    const [first, second, id] = [newId(), newId(), newId()];
    const turn = await world.turn(first, id, "Hi", answer("Hello."));
    await world.import(second, await exportAll(first));
    const file = await world.chats.files.ofChat(id, first).add({ name: "a.md", content: "Mine" });
    await world.append(turn, [{ type: "file.edited", file }]);
    expect(await world.import(second, await exportAll(first))).toMatchObject({ updated: 1 });
    expect(await world.import(second, await exportAll(first))).toMatchObject({ unchanged: 1 });
    expect(await world.read(second, await onlyChatOf(second), "a.md")).toMatchObject({ text: "Mine" });
  });

  describe("on another server", () => {
    const local = { base: "http://127.0.0.1:11434/secret-path/v1", fingerprint: "0123456789abcdef" };
    const cloud = { base: "https://cloud.test/v1", fingerprint: "fedcba9876543210" };
    afterEach(() => {
      world.providers = [];
    });

    async function exportedFromLocal() {
      const [user, id] = [newId(), newId()];
      world.providers = [{ ...local, id: "environment" }];
      await world.turn(user, id, "Private", [{ ...STEP, origin: `${local.fingerprint}/m` }, ...answer("Yes").slice(1)]);
      await world.chats.change(user, id, { provider: "environment", model: "m" });
      const defaultModel = { provider: "environment", model: "m" };
      await world.setPreferences(user, { instructions: "Use metres.", onDisconnect: "continue", defaultModel });
      return { all: await exportAll(user), one: await (await world.chats.exportChat(user, id, "json")).text() };
    }
    async function importedBy(user: string, file: string) {
      const report = await world.import(user, file);
      const { provider } = (await loadChat(world.database, await onlyChatOf(user)))!.options;
      return { provider, leftOut: report.leftOut.map(({ what }) => what), set: report.preferences };
    }

    test("a chat finds its provider by the address, which the export does not show", async () => {
      const { all, one } = await exportedFromLocal();
      expect(all).not.toMatch(/secret-path|11434/);
      expect(one).not.toContain("Use metres");
      const firstRelease = one.replace(/"providerMark":"\w+",/, "");
      world.providers = [
        { ...cloud, id: "environment" },
        { ...local, base: local.base.replace("127.0.0.1", "localhost"), id: "here" },
      ];
      const onItsDefault = firstRelease.replace(/"options":\{.*?\}/, '"options":{"allowedTools":[]}');
      for (const file of [one, firstRelease, onItsDefault])
        expect(await importedBy(newId(), file)).toEqual({ provider: "here", leftOut: [] });
    });

    test("a provider that is not there stays absent, also if another has its id, and is found after a further move", async () => {
      const [{ all }, user] = [await exportedFromLocal(), newId()];
      world.providers = [{ ...cloud, id: "environment" }];
      expect(await importedBy(user, all)).toEqual({
        provider: expect.stringMatching(/^absent-/),
        leftOut: [LEFT_OUT.provider, LEFT_OUT.defaultModel],
        set: ["instructions", "onDisconnect"],
      });
      const again = await exportAll(user);
      world.providers = [{ ...local, id: "third" }];
      expect((await importedBy(newId(), again)).provider).toBe("third");
    });

    test("preferences come along, and replace none that the person has set", async () => {
      const [{ all }, user] = [await exportedFromLocal(), newId()];
      world.providers = [{ ...local, id: "here" }];
      await world.setPreferences(user, { onDisconnect: "stop" });
      expect((await importedBy(user, all)).leftOut).toEqual([LEFT_OUT.preferences]);
      expect(await readPreferences(world, user)).toEqual({
        instructions: "Use metres.",
        onDisconnect: "stop",
        defaultModel: { provider: "here", model: "m" },
      });
    });
  });

  test("a download's name has no mark that turns it round", async () => {
    const [user, id] = [newId(), newId()];
    await world.turn(user, id, "Hi", answer("Hello"));
    await world.chats.change(user, id, { title: "notes\u202eexe\u2067" });
    const { headers } = await world.chats.exportChat(user, id, "markdown");
    expect(headers.get("content-disposition")).toMatch(/''notesexe\.md$/);
  });

  test("a file allows no tool, and the report says so", async () => {
    const [sender, receiver] = [newId(), newId()];
    await world.chats.change(sender, await richChat(sender), { allowedTools: ["shell"] });
    const { leftOut } = await world.import(receiver, await exportAll(sender));
    expect(leftOut).toEqual([{ what: expect.stringContaining("without asking"), count: 1, examples: ["All <of> it"] }]);
    expect((await loadChat(world.database, await onlyChatOf(receiver)))!.options.allowedTools).toEqual([]);
  });

  test("an export that is read slowly skips a chat whose id has passed to someone else", async () => {
    const [first, second, id] = [newId(), newId(), newId()];
    for (const chatId of [newId(), id]) await world.turn(first, chatId, "Mine", answer("Yes"));
    const unread = await world.chats.exportAll(first);
    await world.chats.delete(first, id, async () => {});
    await world.turn(second, id, "Private", answer("Yes"));
    const exported = await unread.text();
    expect(exported).not.toContain("Private");
    expect(JSON.parse(exported).chats).toHaveLength(1);
  });

  test("its owner gets no copy, not even of someone's copy, and after deleting it gets it back", async () => {
    const [user, friend] = [newId(), newId()];
    const id = await richChat(user);
    const exported = await exportAll(user);
    await world.import(friend, exported);
    for (const file of [exported, await exportAll(friend)]) {
      expect(await world.import(user, file)).toMatchObject({ added: 0, unchanged: 1 });
    }
    const texts = await world.texts(id);
    await world.chats.delete(user, id, async () => {});
    await world.import(user, exported);
    expect(await world.texts(id)).toEqual(texts);
  });

  test("a run that is still going is imported as ended, with its text so far", async () => {
    const [first, second] = [newId(), newId()];
    const stored = await world.turn(first, newId(), "Count", [STEP]);
    await insertDeltas(world.database, [
      { key: stored.key, owner: stored.owner!, delta: { id: "p", kind: "text", offset: 0, text: "One, two" } },
    ]);
    const exported = JSON.parse(await exportAll(first));
    await world.import(second, exported);
    const copy = await onlyChatOf(second);
    expect(await world.texts(copy)).toEqual(["Count", "One, two"]);
    expect((await world.messages(copy))[1]!.metadata).toMatchObject({ status: "failed", reason: "lost" });

    const third = newId();
    exported.chats[0].runs[0].events.length = 2;
    await world.import(third, exported);
    expect(await loadChat(world.database, await onlyChatOf(third))).toMatchObject({ activeKey: null });
  });

  test("an edited export can name nobody's file, no page as an image, and no broken log", async () => {
    const [owner, other] = [newId(), newId()];
    await richChat(owner);
    const exported = await exportAll(owner);
    const edited = (edit: (chat: ReturnType<typeof JSON.parse>) => unknown) => {
      const file = JSON.parse(exported);
      edit(file.chats[0]);
      return file;
    };
    for (const file of [
      edited((chat) => Object.assign(chat.files[1], { mediaType: "text/html" })),
      edited((chat) => Object.assign(chat.runs[0], { parent: chat.runs[1].id })),
      edited((chat) => chat.runs[0].events.splice(3, 1)),
      edited((chat) => chat.runs[0].events.push({ type: "run.resumed", at: 1 })),
    ]) {
      expect(await world.import(other, file)).toMatchObject({ added: 0, leftOut: [{ examples: ["All <of> it"] }] });
    }
    await world.import(
      other,
      edited((chat) => chat.files.splice(0)),
    );
    const log = JSON.stringify(
      (await loadChatRuns(world.database, await onlyChatOf(other))).map(({ run }) => run.events),
    );
    for (const { id } of JSON.parse(exported).chats[0].files) expect(log).not.toContain(id);
  });

  test("Markdown is the selected branch, and what one turn holds cannot swallow the next", async () => {
    const user = newId();
    const reply = await world.chats.exportChat(user, await richChat(user), "markdown");
    expect(reply.headers.get("content-disposition")).toContain('filename="All of it.md"');
    expect((await reply.text()).split("\n\n")).toEqual([
      "# All \\<of\\> it",
      "## You",
      "*Attached: a.txt*",
      "Plot  \ufffd",
      "## Assistant (m)",
      "> **Reasoning**\n> \n> Hm.",
      "**Tool: plot**",
      '````json\n{\n  "of": "```"\n}\n````',
      "```\nDrawn\n```",
      "> **You added**\n> \n> In blue",
      "## You",
      "As code",
      "## Assistant (m)",
      "```js\nlet\n```",
      "*You stopped this answer.*",
      "## You",
      "Thanks",
      "## Assistant (m)",
      "Welcome\n",
    ]);
  });
});
