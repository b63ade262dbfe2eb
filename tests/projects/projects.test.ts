import { sql } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { sweepUploads } from "../../lib/files/file-store.ts";
import { PROJECT_LIMITS } from "../../lib/protocol/project-limits.ts";
import { pdfOf } from "../chats/samples.ts";
import { DATABASES } from "../support/database.ts";
import { call, say } from "../support/model-server.ts";
import { useProjects } from "./support.ts";

describe.each(DATABASES)("on the %s database", (kind) => {
  const world = useProjects(kind);

  test("a project is changed field by field, and deleting it keeps its chats and none of its files", async () => {
    const ada = world.person();
    const project = await ada.project({ "a.txt": "Lanterns" }, { instructions: "Rhyme.\0", effort: "low" });
    const changed = await ada.ok("PATCH", project.path, { name: " Quay\n2 ", temperature: 0, effort: null });
    expect([changed.name, changed.instructions, changed.options]).toEqual(["Quay 2", "Rhyme.", { temperature: 0 }]);
    expect((await ada.request("PATCH", project.path, { name: "\0" })).status).toBe(400);
    const [{ fileId }] = await project.search("lantern");
    const chat = ada.chat();
    await chat.send({ projectId: project.id });
    await ada.ok("DELETE", project.path);
    expect(await chat.read()).not.toHaveProperty("projectId");
    expect((await ada.request("GET", `/files/${fileId}`)).status).toBe(404);
    for (const table of ["project_terms", "project_passages"]) {
      const left = sql`select from ${sql.raw(table)} where project_id = ${project.id}`;
      expect(await world.parts.database.orm.execute(left)).toHaveLength(0);
    }
  });

  test("a chat begins with its project's options, under its own, and one that is moved keeps what it had", async () => {
    const ada = world.person();
    const { id: projectId } = await ada.project({}, { model: "task", provider: "environment", temperature: 0.5 });
    const [begun, prepared, moved] = [ada.chat(), ada.chat(), ada.chat()];
    await begun.send({ projectId, temperature: 1 });
    expect(await begun.read()).toMatchObject({ projectId, options: { model: "task", temperature: 1 } });
    await prepared.change({ model: "main" });
    await prepared.change({ projectId });
    expect((await prepared.read()).options).toEqual({ model: "main", temperature: 0.5, allowedTools: [] });
    await moved.send();
    await moved.send({ projectId });
    expect(await moved.read()).not.toHaveProperty("projectId");
    await moved.change({ projectId });
    expect((await moved.read()).options).not.toHaveProperty("temperature");
  });

  test("no chat begins in someone else's project, or moves there", async () => {
    const { id: projectId } = await world.person().project();
    const ben = world.person();
    const chat = ben.chat();
    const refused = { status: 404, json: { error: { field: "projectId" } } };
    expect(await ben.request("POST", "/run", { chatId: chat.id, text: "Hi", projectId })).toMatchObject(refused);
    expect((await ben.request("GET", `/chat/${chat.id}`)).status).toBe(404);
    await chat.send();
    expect(await ben.request("PATCH", `/chats/${chat.id}`, { projectId })).toMatchObject(refused);
  });

  test("the list leaves archived chats out, and search does not", async () => {
    const ada = world.person();
    const { id: projectId } = await ada.project();
    const [inside, outside] = [ada.chat(), ada.chat()];
    await inside.send({ projectId });
    await outside.send();
    const listed = async (query: string) => (await ada.ok("GET", `/chats?${query}`)).chats.map(({ id }) => id);
    expect([await listed(""), await listed(`projectId=${projectId}`)]).toEqual([[outside.id, inside.id], [inside.id]]);
    await inside.change({ archived: true });
    expect([await listed(""), await listed(`projectId=${projectId}`)]).toEqual([[outside.id], []]);
    expect(await listed(`archived=1&projectId=${projectId}`)).toEqual([inside.id]);
    expect((await ada.ok("GET", `/search?q=${inside.id}`)).messages).toMatchObject([{ chatId: inside.id }]);
  });

  test("the model is told of each change once, and earlier requests stay as they were", async () => {
    const ada = world.person();
    const project = await ada.project({ "docs/tides.txt": "High water at six." }, { instructions: "Rhyme." });
    const chat = ada.chat();
    const next = async () => {
      const before = chat.last().body.messages;
      await chat.send();
      expect(chat.last().body.messages.slice(0, before.length)).toEqual(before);
      return chat.last().texts("user").at(-1);
    };
    await chat.send({ projectId: project.id });
    expect(chat.last().texts("system")[0]).toMatch(/Rhyme\..*"docs\/tides\.txt"/s);
    expect(chat.last().prompt).not.toContain("High water");
    expect(await next()).toBe(chat.id);
    await ada.ok("PATCH", project.path, { instructions: "Whisper." });
    expect(await next()).toMatch(/^(?!.*tides).*Whisper\./s);
    expect(await next()).toBe(chat.id);
    await chat.change({ projectId: null });
    expect(await next()).toMatch(/in no project.*no project files/s);
    expect(await next()).toBe(chat.id);
  });

  test("the instructions of a chat that was moved in outlast a summary", async () => {
    const ada = world.person();
    const chat = ada.chat();
    await chat.send();
    await chat.change({ projectId: (await ada.project({}, { instructions: "Rhyme." })).id });
    await chat.send();
    await chat.send();
    await ada.ok("POST", `/chat/${chat.id}/compact`, {});
    await chat.send();
    expect(chat.last().prompt).toMatch(/Rhyme\..*summary/s);
  });

  test("tools read a project's files and cannot change them, and only while the chat is in it", async () => {
    const ada = world.person();
    const project = await ada.project({ "2024/fees.csv": "boat,fee\nskiff,20\nketch,22\n" });
    const name = "2024/fees.csv";
    const chat = ada.chat(
      call(
        ["list_files", {}],
        ["read_file", { name }],
        ["run_sql", { query: `select sum(fee) from "${name}"` }],
        ["run_javascript", { code: `files.read("${name}").toUpperCase()` }],
        ["write_file", { name, content: "" }],
        ["edit_file", { name, old_text: "20", new_text: "0" }],
        ["run_javascript", { code: `files.write("${name}", "")` }],
      ),
      say("Done."),
      call(["read_file", { name }]),
    );
    await chat.send({ projectId: project.id });
    const expected = [name, "skiff,20", "42", "SKIFF,20", ...Array(3).fill("cannot change")];
    expect(chat.last().texts("tool")).toEqual(expected.map((part) => expect.stringContaining(part)));
    await chat.change({ projectId: null });
    await chat.send();
    expect(chat.last().texts("tool").at(-1)).toContain("no file named");
  });

  test("search_files ranks the chat's files with its project's, and cites the page", async () => {
    const ada = world.person();
    const project = await ada.project({ "bylaws.pdf": pdfOf(["Dogs stay on a lead.", "Mooring fees were waived."]) });
    const chat = ada.chat(
      call(["write_file", { name: "own.md", content: "The fee is due in May." }]),
      call(["search_files", { query: "Who waives a mooring fee?" }]),
      say("Found."),
      call(["search_files", { query: "due in May" }]),
    );
    const { id: messageId, parts } = await chat.send({ projectId: project.id });
    expect(chat.last().texts("tool")[1]).toMatch(/bylaws\.pdf.*2.*were waived.*own\.md/s);
    expect(JSON.stringify(parts.filter(({ type }) => type === "source-document"))).toContain("bylaws.pdf");
    // On a new branch the chat's file was never written.
    const messages = [{ role: "user", parts: [{ type: "text", text: chat.id }] }];
    await ada.ok("POST", "/chat", { id: chat.id, messages, messageId });
    expect(chat.last().texts("tool")).toEqual([expect.stringContaining("Nothing was found")]);
  });

  test("a name is replaced, a bad file costs no other, and each file says where it stands", async () => {
    const ada = world.person();
    const project = await ada.project({
      "a.txt": "Seals",
      "blank.txt": " \n",
      "b.bin": new Uint8Array([0, 1, 2, 0, 255, 0, 0]),
    });
    expect(await project.search("seal")).toHaveLength(1);
    const broken = await project.add("broken.pdf", "%PDF-1.4\nnothing");
    expect([broken.status, broken.json.error.message]).toEqual([400, expect.stringContaining("broken.pdf")]);
    await Promise.all([project.add("a.txt", "Narwhals"), project.add("a.txt", "Narwhals")]);
    expect([await project.search("seal"), await project.search("narwhal")]).toMatchObject([[], [{ file: "a.txt" }]]);
    await world.parts.database.orm.execute(sql`update files set created_at = '2001-01-01' where user_id = ${ada.id}`);
    await sweepUploads(world.parts.database.orm);
    expect(await project.files()).toMatchObject([
      { name: "a.txt", state: "searchable" },
      { name: "b.bin", state: "unsearchable", reason: expect.stringContaining("not text") },
      { name: "blank.txt", state: "unsearchable", reason: expect.stringContaining("No text") },
    ]);
  });

  test("a project that is full refuses a file, keeps none of it, and still lets one be replaced", async () => {
    const ada = world.person();
    const { orm } = world.parts.database;
    const project = await ada.project({ "a.txt": "A" });
    await orm.execute(sql`update files set size = ${PROJECT_LIMITS.bytes} where user_id = ${ada.id}`);
    expect(await project.add("b.txt", "B")).toMatchObject({ status: 413, text: expect.stringContaining("1 GB") });
    expect(await orm.execute(sql`select from files where user_id = ${ada.id}`)).toHaveLength(1);
    expect((await project.add("a.txt", "B")).status).toBe(200);
  });

  test("a project's file that is attached to a message stays in the project when the chat goes", async () => {
    const ada = world.person();
    const project = await ada.project({ "a.txt": "Lanterns" });
    const [{ id }] = await project.files();
    const chat = ada.chat();
    await ada.ok("POST", "/chat", {
      id: chat.id,
      messages: [{ role: "user", parts: [{ type: "file", url: `/api/files/${id}` }] }],
    });
    await ada.ok("DELETE", `/chats/${chat.id}`);
    expect((await ada.request("GET", `/files/${id}`)).text).toBe("Lanterns");
  });

  test("a query is only words, in any script", async () => {
    const texts = {
      chinese: ["渡轮因为大雾晚点。", "渡轮为什么晚点？", "雾"],
      japanese: ["フェリーは欠航しました。", "ﾌｪﾘｰ"],
      korean: ["여객선이 항구에 도착했다", "항구"],
      thai: ["เรือออกจากท่าแล้ว", "เรือ"],
      arabic: ["وصلتِ السَّفينةُ", "سفينة", "والسفينة"],
      hebrew: ["הגענו לנמל", "נמל"],
      russian: ["Новый маяк", "нового", "маяками"],
      french: ["L’écluse est fermée", "ECLUSE"],
      log: [`${"The pump is running.\n".repeat(30)}The pump has \x1b[31mfailed\x1b[0m`, "fail"],
      code: ["constructor __proto__", `" OR constructor:* & '); --\0\\`],
    };
    const project = await world
      .person()
      .project(Object.fromEntries(Object.entries(texts).map(([name, [text]]) => [name, text])));
    for (const [file, [, ...queries]] of Object.entries(texts)) {
      for (const query of queries) expect(await project.search(query), query).toMatchObject([{ file }]);
    }
    for (const query of ["", "?!", "\ud800"]) expect(await project.search(query)).toEqual([]);
  });
});
