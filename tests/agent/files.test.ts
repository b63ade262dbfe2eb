import { describe, expect, test } from "vitest";
import { files } from "../../lib/db/schema/files.ts";
import { endingOf, outcomesOf, type TestChat, useRig } from "../support/agent-rig.ts";
import { DATABASES } from "../support/database.ts";
import { call, hang, say } from "../support/model-server.ts";

const write = (name: string, content: string): [string, object] => ["write_file", { name, content }];
const save = (chat: TestChat, name: string, text: string, base?: string) =>
  chat.commands.saveFile({ name, content: Buffer.from(text), base });
const notesIn = (chat: TestChat) =>
  chat.script.requests
    .at(-1)!
    .texts("user")
    .flatMap((text) => text.match(/<app-note>.*?<\/app-note>/gs) ?? []);
const conflict = (words: string) => ({ code: "conflict", message: expect.stringContaining(words) });

describe.each(DATABASES)("a branch's files (%s)", (kind) => {
  const rig = useRig(kind);
  const filesOf = (chat: TestChat) => chat.files(rig.database);

  test("a regeneration finds them as they were, and switching back brings the others back", async () => {
    const edit = ["edit_file", { name: "plan.md", old_text: "b\n", new_text: "B\nC\n" }];
    const chat = rig.chat(call(write("plan.md", "a\nb\n")), say("1"), call(edit, write("more.md", "x")), say("2"));
    await chat.send();
    const { changes, kept } = await chat.send("Again.", { runId: "second" });
    expect([changes, kept]).toEqual([
      [
        { name: "plan.md", kind: "changed" },
        { name: "more.md", kind: "created" },
      ],
      [],
    ]);
    expect((await chat.last()).parts.flatMap((part) => part.toolMetadata?.changes ?? [])).toMatchObject([
      { previous: { size: 4 }, lines: { added: 2, removed: 1 } },
      { lines: { added: 1, removed: 0 } },
    ]);
    chat.script.add(call(["read_file", { name: "plan.md" }]));
    await chat.send("", { replaces: "second", regenerate: true });
    expect(chat.script.requests.at(-1)!.texts("tool").at(-1)).toBe("a\nb\n");
    expect(await filesOf(chat)).toEqual({ "plan.md": "a\nb\n" });
    await expect(chat.commands.undo("second")).rejects.toMatchObject(conflict("another branch"));
    await chat.commands.select("second");
    expect(await filesOf(chat)).toEqual({ "plan.md": "a\nB\nC\n", "more.md": "x" });
  });

  test("a stopped run's writes are undone and redone, and its outside calls are named", async () => {
    const held = ["write", { label: "Two", files: ["plan.md", "new.md"], mode: "hold" }];
    const chat = rig.chat(
      call(write("plan.md", "One")),
      say("1"),
      call(["read", { label: "r" }], held, ["write", { label: "never" }]),
    );
    await chat.send();
    const reader = await chat.begin("Go.", { runId: "run" });
    await reader.sees("working on Two");
    await expect(chat.commands.undo("run")).rejects.toMatchObject(conflict("run going"));
    await expect(save(chat, "a", "a")).rejects.toMatchObject(conflict("run going"));
    await chat.commands.stop();
    const receipt = await reader.end();
    expect(outcomesOf(receipt)).toEqual(["done", "interrupted", "not-started"]);
    const reply = { restored: ["plan.md", "new.md"], kept: [{ id: receipt.calls[1]!.id, tool: "write" }] };
    expect(receipt.kept).toEqual(reply.kept);
    expect(await Promise.all([chat.commands.undo("run"), chat.commands.undo("run")])).toEqual([reply, reply]);
    expect([await filesOf(chat), (await chat.commands.files()).undone]).toEqual([{ "plan.md": "One" }, ["run"]]);

    await chat.send("Next.", { runId: "next" });
    await chat.send("", { replaces: "next", regenerate: true });
    await chat.goesOn();
    expect(notesIn(chat)).toEqual([
      expect.stringContaining('"plan.md" is as it was before, "new.md" no longer exists'),
    ]);
    await chat.commands.undo("run", true);
    expect([await filesOf(chat), (await chat.commands.files()).undone]).toEqual([
      { "plan.md": "Two", "new.md": "Two" },
      [],
    ]);
    expect((await chat.commands.fileVersions("plan.md")).map(({ by }) => by)).toEqual([
      "model",
      "model",
      "undo",
      "redo",
    ]);
    await chat.commands.undo("run");
    await chat.goesOn();
    expect(notesIn(chat)).toHaveLength(1);
  });

  test("nothing overwrites a version that it has not seen", async () => {
    const chat = rig.chat(call(write("plan.md", "Theirs"), write("other.md", "Other")));
    await chat.send("Go.", { runId: "run" });
    const [{ file: theirs }] = await chat.commands.fileVersions("plan.md");
    const mine = await save(chat, "plan.md", "Mine", theirs.id);
    expect(await save(chat, "plan.md", "Mine", theirs.id)).toEqual(mine);
    await expect(save(chat, "plan.md", "Another tab's", theirs.id)).rejects.toMatchObject(conflict("“plan.md”"));
    await expect(save(chat, "plan.md", "A draft", "none")).rejects.toMatchObject(conflict("“plan.md”"));
    await expect(chat.commands.undo("run")).rejects.toMatchObject(conflict("“plan.md” has been changed"));
    await save(chat, "empty.md", "", "none");
    expect(await filesOf(chat)).toEqual({ "plan.md": "Mine", "other.md": "Other", "empty.md": "" });
    const stranger = chat.agent.chat(chat.id, "stranger");
    for (const command of [() => stranger.files(), () => stranger.undo("run")])
      await expect(command()).rejects.toMatchObject({ code: "not-found" });
  });

  test("an edit is told after a summary, and a long result is no change", async () => {
    const chat = rig.chat(call(["read", { label: "long", times: 10_000 }]));
    expect((await chat.send()).changes).toBeUndefined();
    expect(Object.keys(await filesOf(chat))).toEqual([expect.stringMatching(/^result-/)]);
    await save(chat, "plan.md", "Mine");
    await chat.commands.compact();
    await chat.goesOn();
    expect(notesIn(chat)).toEqual([expect.stringContaining('"plan.md"')]);
  });

  test("what the first release stored is on every branch, in its newest version", async () => {
    const chat = rig.chat();
    await chat.send("Go.", { runId: "first" });
    for (const text of ["v1", "v2"]) {
      const kept = { kind: "text", mediaType: "text/plain", size: 2, data: Buffer.from(text) } as const;
      await rig.database.orm
        .insert(files)
        .values({ ...kept, id: text, userId: "user", chatId: chat.id, name: "old.md" });
    }
    chat.script.add(call(write("old.md", "v3")));
    await chat.send("Otherwise.", { replaces: "first", runId: "second" });
    expect(await filesOf(chat)).toEqual({ "old.md": "v3" });
    await chat.commands.undo("second");
    expect(await filesOf(chat)).toEqual({ "old.md": "v2" });
    await chat.commands.select("first");
    expect(await filesOf(chat)).toEqual({ "old.md": "v2" });
  });

  test("of an edit and a message that race, the later sees the earlier", async () => {
    let before: [statement: RegExp, act: () => Promise<unknown>] | undefined;
    const chat = await rig.ownChat({}, async (statement, _, run) => {
      const act = before?.[0].test(statement) && before[1];
      if (act) {
        before = undefined;
        await act();
      }
      return run();
    });
    await chat.send();
    before = [/insert into runs/, () => save(chat, "a.md", "First")];
    chat.script.add(call(["read_file", { name: "a.md" }]));
    expect(outcomesOf(await chat.send())).toEqual(["done"]);
    expect(notesIn(chat)).toHaveLength(1);

    chat.script.add(hang("Working"));
    before = [/file_edits \+ 1/, () => chat.begin()];
    await expect(save(chat, "a.md", "Too late")).rejects.toMatchObject(conflict("run going"));
    expect(endingOf(await chat.commands.stop())).toBe("cancelled: user");
    expect(await filesOf(chat)).toEqual({ "a.md": "First" });
  });
});
