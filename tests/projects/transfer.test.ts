import { describe, expect, test } from "vitest";
import { pdfOf } from "../chats/samples.ts";
import { call } from "../support/model-server.ts";
import { useProjects } from "./support.ts";

describe("export and import", () => {
  const world = useProjects("embedded");
  type Person = ReturnType<typeof world.person>;
  const importAs = async (person: Person, file: string | object) =>
    JSON.parse((await person.request("POST", "/import", file)).text.trim().split("\n").at(-1)!).report;

  test("projects come back with their files, chats and citations, and only once", async () => {
    const [ada, ben] = [world.person(), world.person()];
    const files = { "law/bylaws.pdf": pdfOf(["Dogs.", "Mooring fees."]), "notes.md": "Lanterns" };
    const project = await ada.project(files, { instructions: "Rhyme.", temperature: 0.5 });
    const chat = ada.chat(call(["search_files", { query: "mooring" }]));
    await chat.send({ projectId: project.id });
    await chat.change({ archived: true });
    const { text } = await ada.request("GET", "/export");

    expect(await importAs(ben, text)).toMatchObject({ added: 1, projects: { projects: 1, files: 2 }, leftOut: [] });
    const [{ id }] = (await ben.ok("GET", "/projects")).projects;
    const copy = ben.projectWithId(id);
    expect(await ben.ok("GET", copy.path)).toMatchObject({ instructions: "Rhyme.", options: { temperature: 0.5 } });
    const [found] = await copy.search("mooring");
    expect(found).toMatchObject({ file: "law/bylaws.pdf", page: 2 });
    const [{ id: chatId }] = (await ben.ok("GET", `/chats?archived=1&projectId=${id}`)).chats;
    expect(await ben.ok("GET", `/chat/${chatId}/sources`)).toMatchObject({
      sources: [{ fileId: found!.fileId }],
    });

    await copy.add("notes.md", "Candles!");
    expect(await importAs(ada, text)).toMatchObject({ projects: { projects: 0, files: 0 }, leftOut: [] });
    expect(await importAs(ben, text)).toMatchObject({
      projects: { projects: 0, files: 0 },
      leftOut: [{ examples: ["notes.md"] }],
    });
    expect(await copy.search("candle")).toHaveLength(1);
  });

  test("a file cannot put a chat or a file into someone else's project", async () => {
    const [ada, ben] = [world.person(), world.person()];
    const project = await ada.project({ "a.txt": "Lanterns" });
    await ada.chat().send({ projectId: project.id });
    const { projects: _, ...rest } = await ada.ok("GET", "/export");
    rest.projectFiles[0].name = "b.txt";
    expect(await importAs(ben, rest)).toMatchObject({ added: 1, leftOut: [{ examples: ["b.txt"] }] });
    expect((await ben.ok("GET", "/chats")).chats[0]).not.toHaveProperty("projectId");
    expect(await project.files()).toHaveLength(1);
  });

  test("a chat that ChatGPT has archived arrives archived", async () => {
    const ada = world.person();
    const message = { author: { role: "user" }, content: { content_type: "text", parts: ["Hello"] } };
    const chatOf = (title: string, is_archived: boolean) => ({
      id: title,
      title,
      is_archived,
      mapping: { a: { id: "a", message } },
    });
    await importAs(ada, {
      projects: [{ name: "Not ours" }],
      conversations: [chatOf("Old", true), chatOf("New", false)],
    });
    expect([await ada.ok("GET", "/chats"), await ada.ok("GET", "/chats?archived=1")]).toMatchObject([
      { chats: [{ title: "New" }] },
      { chats: [{ title: "Old" }] },
    ]);
  });
});
