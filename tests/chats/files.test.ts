import { randomUUID as newId, randomBytes } from "node:crypto";
import { eq } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { files } from "../../lib/db/schema/files.ts";
import { sweepUploads } from "../../lib/files/file-store.ts";
import { fileUrl } from "../../lib/protocol/files.ts";
import { DATABASES } from "../support/database.ts";
import { dataUrl, PNG, pdfOf } from "./samples.ts";
import { answer, useChats } from "./support.ts";

describe.each(DATABASES)("files (%s)", (kind) => {
  const world = useChats(kind);
  const rowsOf = (user: string) => world.database.orm.select().from(files).where(eq(files.userId, user));
  async function newChat(user: string) {
    const id = newId();
    await world.chats.change(user, id, {});
    return id;
  }
  const send = (user: string, chat: string, refs) =>
    world.turn(
      user,
      chat,
      refs.map((file) => ({ type: "file", file })),
      answer("Seen."),
    );

  test("data URLs of each form and uploads reach the model by their content", async () => {
    const user = newId();
    const uploaded = await world.chats.upload(user, "dot", PNG);
    const refs = await world.chats.files.accept(user, [
      { url: dataUrl(Buffer.from("café", "latin1"), "video/mp2t"), filename: "a.ts" },
      { url: "data:,50%25%20caf%C3%A9 ü" },
      { url: `http://localhost:3000${fileUrl(uploaded.id)}` },
    ]);
    const contents = await world.chats.files.contents([...refs.map(({ id }) => id), "gone"]);
    const [first, second, image] = refs.map(({ id }) => contents.get(id)!);
    expect([first, second]).toEqual([
      { kind: "text", text: "café" },
      { kind: "text", text: "50% café ü" },
    ]);
    expect(image).toEqual({ kind: "image", mediaType: "image/png", pictures: [expect.stringMatching(/^iVBOR/)] });
    expect(contents.size).toBe(3);
  });

  test("one file that is refused stores none", async () => {
    const user = newId();
    for (const url of [dataUrl(""), "data:text/plain;base64,@@", "data:nothing", "notes.txt"]) {
      const inputs = [{ url: dataUrl("fine") }, { url, filename: "bad" }];
      await expect(world.chats.files.accept(user, inputs)).rejects.toThrow(/“bad”/);
    }
    expect(await rowsOf(user)).toEqual([]);
  });

  test("someone else's files are not found", async () => {
    const [owner, other] = [newId(), newId()];
    const chat = await newChat(owner);
    const { id } = await world.chats.files.ofChat(chat, owner).add({ name: "mine.txt", content: "secret" });
    const notFound = { code: "not-found" };
    await expect(world.chats.serveFile(other, id, {})).rejects.toMatchObject(notFound);
    await expect(world.chats.files.accept(other, [{ url: fileUrl(id) }])).rejects.toMatchObject(notFound);
  });

  test("a file goes with its chat, but not from another chat that it was sent to", async () => {
    const user = newId();
    const [one, two] = [await newChat(user), await newChat(user)];
    const sent = await world.chats.files.accept(user, [{ url: dataUrl("shared"), filename: "a.txt" }]);
    await send(user, one, sent);
    await send(user, two, await world.chats.files.accept(user, [{ url: fileUrl(sent[0]!.id) }]));
    await world.chats.delete(user, one, async () => {});
    expect((await rowsOf(user)).map((row) => row.chatId)).toEqual([two]);
    expect(await world.read(user, two, "a.txt")).toEqual({ kind: "text", text: "shared" });
  });

  test("pictures of one name are all kept, and a document sent again is a new version", async () => {
    const user = newId();
    const chatId = await newChat(user);
    const accept = async (inputs) => {
      const refs = await world.chats.files.accept(user, inputs, { chatId });
      await send(user, chatId, refs);
      return refs;
    };
    const pasted = async () => ({ url: fileUrl((await world.chats.upload(user, "image.png", PNG)).id) });
    const notes = { url: dataUrl("Some notes."), filename: "notes.txt" };
    const [first] = await accept([await pasted(), await pasted(), notes]);
    await accept([{ url: dataUrl(PNG), filename: "image.png" }, notes]);
    // As when the first message is edited.
    await accept([{ url: fileUrl(first.id) }]);
    const names = (await world.files(user, chatId)).map(({ name }) => name);
    expect(names.sort()).toEqual(["image (2).png", "image (3).png", "image.png", "notes.txt"]);
  });

  test("a tool's file of any kind and length is kept under its name, and downloads as it came", async () => {
    const user = newId();
    const mine = world.chats.files.ofChat(await newChat(user), user);
    for (const length of [0, 2 ** 18, 600_000]) {
      const bytes = Buffer.concat([Buffer.from("PK\x03\x04"), randomBytes(length)], length);
      const ref = await mine.add({ name: "report\u202exslx.xlsx", content: bytes });
      expect(ref).toMatchObject({ name: "reportxslx.xlsx", kind: "binary", size: length });
      const saved = await world.chats.serveFile(user, ref.id, { download: true });
      expect(bytes.equals(Buffer.from(await saved.arrayBuffer()))).toBe(true);
    }
  });

  test("long text reads whole, in pieces or as the first release stored it", async () => {
    const userId = newId();
    const text = "日本語の記録\n".repeat(30_000);
    const data = Buffer.from(text);
    const old = { userId, name: "old", mediaType: "text/plain", size: data.length, data };
    await world.database.orm.insert(files).values([
      { ...old, id: `${userId}-text`, kind: "text", encoding: "utf-8" },
      { ...old, id: `${userId}-pdf`, kind: "pdf", data: pdfOf(["Old"]), extracted: text },
    ]);
    const ids = [`${userId}-text`, `${userId}-pdf`, (await world.chats.upload(userId, "new", data)).id];
    const contents = await world.chats.files.contents(ids);
    expect(ids.map((id) => contents.get(id).text === text)).toEqual([true, true, true]);
    expect((await (await world.chats.serveFile(userId, ids[0], {})).text()) === text).toBe(true);
    // The very same objects: a later step reads no bytes again.
    expect((await world.chats.files.contents(ids)).get(ids[2])).toBe(contents.get(ids[2]));
  });

  test("only old uploads that were never sent are swept", async () => {
    const user = newId();
    await world.chats.upload(user, "forgotten", PNG);
    await send(user, await newChat(user), [await world.chats.upload(user, "sent", PNG)]);
    await world.database.orm
      .update(files)
      .set({ createdAt: new Date(0) })
      .where(eq(files.userId, user));
    await world.chats.upload(user, "drafted", PNG);
    await sweepUploads(world.database.orm);
    expect((await rowsOf(user)).map((row) => row.name).sort()).toEqual(["drafted", "sent"]);
  });

  test("a page is served as its source, and downloads as it came, whatever its name", async () => {
    const user = newId();
    const bytes = Buffer.from("\ufeff<script>alert('é')</script>", "utf16le");
    const { id } = await world.chats.upload(user, '../"é"\r\nx: y.html', bytes);
    const shown = await world.chats.serveFile(user, id, {});
    expect(Object.fromEntries(shown.headers)).toMatchObject({
      "content-type": "text/plain; charset=utf-8",
      "x-content-type-options": "nosniff",
      "content-security-policy": expect.stringMatching(/^sandbox; default-src 'none'/),
    });
    expect(await shown.text()).toBe("<script>alert('é')</script>");
    const saved = await world.chats.serveFile(user, id, { download: true });
    expect(saved.headers.get("content-disposition")).toBe(
      `attachment; filename="..____  x_ y.html"; filename*=UTF-8''.._%22%C3%A9%22%20%20x%3A%20y.html`,
    );
    expect(Buffer.from(await saved.arrayBuffer())).toEqual(bytes);
  });
});
