import { eq } from "drizzle-orm";
import { describe, expect, onTestFinished, test } from "vitest";
import { users } from "../../lib/db/schema/accounts.ts";
import { shares } from "../../lib/db/schema/shares.ts";
import { exposureOf } from "../../lib/memory/exposure.ts";
import { SHARE_LIMITS } from "../../lib/sharing/links.ts";
import { useProjects } from "../projects/support.ts";
import { DATABASES } from "../support/database.ts";
import { call, hang, refuse, type Step, say } from "../support/model-server.ts";

const cardsOf = (message) => message.parts.filter(({ type }) => type === "dynamic-tool");
/** The test's requests name what follows `/api`. */
const pathOf = (file) => file.id.slice("/api".length);

describe.each(DATABASES)("%s", (kind) => {
  const world = useProjects(kind);

  function begin(...steps: Step[]) {
    const [owner, reader] = [world.person(), world.person()];
    const chat = owner.chat(...steps);
    async function share(body = {}) {
      const link = await owner.ok("POST", `/chats/${chat.id}/share`, body);
      const path = `/shares/${link.id}`;
      const [row] = await world.parts.database.orm.select().from(shares).where(eq(shares.id, link.id));
      return { ...link, path, stored: JSON.stringify(row), view: await reader.ok("GET", path) };
    }
    const attach = async (name: string, content: string) => {
      const { id } = await owner.ok("POST", `/files?name=${name}`, content);
      const parts = [
        { type: "text", text: chat.id },
        { type: "file", url: `/api/files/${id}`, mediaType: "text/plain", filename: name },
      ];
      await owner.ok("POST", "/chat", { id: chat.id, messages: [{ id: name, role: "user", parts }] });
      return id;
    };
    return { owner, reader, chat, share, attach };
  }

  test("the copy has the branch as it was, and no instructions, memories, costs or provider's words", async () => {
    const { owner, reader, chat, share } = begin(
      call(["remember", { text: "HIDDEN memory" }], ["search_chats", { query: "HIDDEN query" }]),
      say("The shared answer."),
      refuse(400, "HIDDEN address"),
      say("HIDDEN later"),
    );
    await owner.ok("PATCH", "/me", { instructions: "HIDDEN own" });
    await chat.change({ instructions: "HIDDEN of the chat" });
    await chat.send();
    await chat.send();
    expect(JSON.stringify(await chat.read())).toContain("HIDDEN address");
    const preview = await owner.ok("GET", `/chats/${chat.id}/share`);
    const { path, stored, view } = await share();
    await chat.send();

    expect(await reader.ok("GET", path)).toEqual({ ...preview, sharedAt: view.sharedAt });
    expect(stored).toContain("The shared answer.");
    expect(stored).not.toMatch(/HIDDEN|remember|search_chats|127\.0\.0\.1|notes|given|extras/);
    expect(view.messages.map(({ metadata }) => metadata?.reason)).toEqual([
      undefined,
      undefined,
      undefined,
      "provider",
    ]);
    expect(view.messages[1].metadata.usage).toMatchObject({ inputTokens: 0, outputTokens: 0 });
  });

  test("of a project's files it has the cited passages alone, at any depth, even once the chat has left", async () => {
    const { owner, reader, chat, share, attach } = begin();
    const project = await owner.project({
      "tides.txt": "The harbour gate opens at dawn.",
      "HIDDEN.txt": "HIDDEN wages at the harbour are low this year and in all other years too.",
      "pay.csv": "who,pay\nHIDDEN,1\n",
    });
    const [{ id: projectFile }] = await project.files();
    const sub = owner.chat(call(["read_file", { name: "HIDDEN.txt" }]), say("I have read it."));
    chat.script.add(
      call(
        ["search_files", { query: "harbour gate dawn" }],
        ["list_files", {}],
        ["read_file", { name: "missing.txt" }],
        ["edit_file", { name: "HIDDEN.txt", old_text: "HIDDEN", new_text: "" }],
        ["run_sql", { query: 'from "pay.csv"' }],
        ["run_javascript", { code: 'files.read("pay.csv").repeat(5000)' }],
        ["delegate", { task: sub.id }],
        ["read_file", { name: "mine.txt" }],
      ),
      say("At dawn [1]."),
    );
    await chat.change({ projectId: project.id });
    await attach("mine.txt", "My own words.");
    await chat.change({ projectId: null });
    const own = cardsOf((await chat.read()).messages[1]);
    expect(own.slice(0, 6).filter((card) => !JSON.stringify(card).includes("HIDDEN"))).toEqual([]);

    const { path, stored, view } = await share();
    expect(stored).not.toContain("HIDDEN");
    const cards = cardsOf(view.messages[1]);
    expect(cards[0].output[0]).toEqual({ file: "tides.txt", text: "The harbour gate opens at dawn." });
    expect(cards.at(-1).output).toBe("My own words.");
    expect(JSON.stringify(view.subAgents[cards[6].toolCallId])).toContain("I have read it.");
    expect(view.files.map(({ name }) => name)).toEqual(["mine.txt"]);
    expect((await reader.request("GET", `${path}/files/${projectFile}`)).status).toBe(404);
  });

  test("the branch's files open through the link, and those of other branches and later turns do not", async () => {
    const write = (content: string) => call(["write_file", { name: "sums.csv", content }]);
    const { owner, reader, chat, share, attach } = begin(
      write("n\n1\n"),
      say("First."),
      write("n\n2\n"),
      say("Second."),
      say("Third."),
    );
    await chat.send({ runId: "first" });
    const [other] = (await owner.ok("GET", `/chats/${chat.id}/files`)).files;
    const { messages } = await chat.read();
    await owner.ok("POST", "/chat", {
      id: chat.id,
      trigger: "regenerate-message",
      messageId: "first",
      messages: [messages[0]],
    });
    const { path, view, stored } = await share();
    const later = await attach("later.txt", "Later.");

    expect(stored).not.toContain("First.");
    expect((await reader.request("GET", pathOf(view.files[0]))).text).toBe("n\n2\n");
    expect((await reader.ok("GET", `${pathOf(view.files[0])}/table`)).rows).toEqual([[2]]);
    for (const rest of [other.id, `${other.id}/table`, later])
      expect((await reader.request("GET", `${path}/files/${rest}`)).status).toBe(404);
  });

  test("a running answer is shared as far as it has come, and goes on", async () => {
    const { owner, chat, share } = begin(hang("So far"));
    const running = chat.send();
    await expect.poll(async () => (await owner.request("GET", `/chat/${chat.id}`)).text).toContain("So far");
    const { view } = await share();
    expect(view.messages[1].parts.at(-1)).toEqual({ type: "text", text: "So far", state: "done" });
    expect(view.messages[1].metadata).toMatchObject({ status: "cancelled", reason: "shared" });
    await owner.ok("POST", `/chat/${chat.id}/stop`, {});
    expect((await running).metadata.reason).toBe("user");
  });

  test("a reader's copy has the files and nothing of the owner's, is exposed, and outlasts the chat", async () => {
    const { owner, reader, chat, share, attach } = begin(
      say("Noted."),
      call(["read_file", { name: "a.txt" }]),
      say("Read."),
    );
    await chat.change({ projectId: (await owner.project()).id, allowedTools: ["fetch_url"], instructions: "HIDDEN" });
    await attach("a.txt", "Apples.");
    const { path } = await share();
    const [{ chatId }, again] = await Promise.all([1, 2].map(() => reader.ok("POST", `${path}/copy`)));
    expect(again.chatId).toBe(chatId);
    await owner.ok("DELETE", `/chats/${chat.id}`);

    const copy = await reader.ok("GET", `/chat/${chatId}`);
    expect([copy.options, copy.projectId]).toEqual([{ allowedTools: [] }, undefined]);
    expect(await exposureOf(world.parts.database, chatId)).toBe("copied");
    const answer = await reader.ok("POST", "/run", { chatId, text: "Go on." });
    expect(cardsOf(answer)[0].output).toBe("Apples.");
    expect(JSON.stringify(chat.last().body)).not.toContain("HIDDEN");
    expect((await reader.request("GET", path)).json.error.message).toContain("deleted");
  });

  test("sharing twice makes one link, and only its owner lists or revokes it", async () => {
    const { owner, reader, chat, share, attach } = begin(say("One."));
    await chat.change({ title: "Empty" });
    expect((await owner.request("POST", `/chats/${chat.id}/share`, {})).text).toContain("no messages");
    await attach("a.txt", "Apples.");
    const [first, twin, open] = await Promise.all([share(), share(), share({ public: true })]);
    expect([twin.url, open.url === first.url]).toEqual([first.url, false]);
    expect((await owner.request("POST", `/chats/${chat.id}/share`, { runId: "older" })).status).toBe(409);
    expect((await reader.request("DELETE", first.path)).status).toBe(404);
    expect((await reader.ok("GET", "/shares")).links).toEqual([]);

    await owner.ok("DELETE", first.path);
    expect((await owner.ok("GET", "/shares")).links.map(({ id }) => id)).toEqual([open.id]);
    const anew = await share();
    await owner.ok("DELETE", `/chats/${chat.id}/share`);
    for (const { path, view } of [first, open, anew]) {
      for (const [method, address] of [
        ["GET", path],
        ["GET", pathOf(view.files[0])],
        ["POST", `${path}/copy`],
      ]) {
        const { status, text } = await reader.request(method, address);
        expect([status, text]).toEqual([404, expect.stringContaining("revoked")]);
      }
    }
  });

  test("a suspension and the administrator's rule close links until they are lifted, and a removal for good", async () => {
    const { owner, reader, chat, share } = begin(say("One."));
    const { database, accounts, documents } = world.parts;
    await database.orm.insert(users).values({ id: owner.id, name: "Ada", email: `${owner.id}@example.test` });
    await chat.send();
    const links = [await share(), await share({ public: true })];
    const statuses = () => Promise.all(links.map(async ({ path }) => (await reader.request("GET", path)).status));

    await documents.set("sharing", { allowPublic: false });
    expect(await statuses()).toEqual([200, 404]);
    expect((await owner.request("POST", `/chats/${chat.id}/share`, { public: true })).status).toBe(403);
    await documents.set("sharing", { allowPublic: true });
    for (const [suspended, status] of [
      [true, 404],
      [false, 200],
    ] as const) {
      await database.orm.update(users).set({ suspended }).where(eq(users.id, owner.id));
      expect(await statuses()).toEqual([status, status]);
    }
    await accounts.people.remove(owner.id, async () => {});
    expect(await statuses()).toEqual([404, 404]);
  });

  test("past a limit, nothing is shared", async () => {
    const { owner, chat, share } = begin(say("x".repeat(2000)));
    await chat.send();
    await share();
    const usual = { ...SHARE_LIMITS };
    onTestFinished(() => void Object.assign(SHARE_LIMITS, usual));
    const attempt = () => owner.request("POST", `/chats/${chat.id}/share`, { public: true });
    SHARE_LIMITS.linksOfChat = 1;
    expect((await attempt()).text).toContain("Revoke one first");
    SHARE_LIMITS.megabytes = 0.001;
    expect((await attempt()).status).toBe(413);
  });
});
