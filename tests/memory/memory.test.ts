import { describe, expect, test, vi } from "vitest";
import { markExposed } from "../../lib/memory/exposure.ts";
import { memoryStore } from "../../lib/memory/store.ts";
import { memoryTools } from "../../lib/memory/tools.ts";
import { MEMORY_SIZE } from "../../lib/protocol/memory-limits.ts";
import { useTeam } from "../spending/support.ts";
import { DATABASES, untilListening } from "../support/database.ts";
import { labTool, openMcpLab } from "../support/mcp-lab.ts";
import { call, hang, type ModelRequest, type Step, say } from "../support/model-server.ts";

const THREE = ["remember", "forget", "search_chats"];
const remember = (text: string) => call(["remember", { text }]);
const all = (request: ModelRequest) => JSON.stringify(request.body);
const toolsOf = (request: ModelRequest) => (request.body.tools ?? []).map((tool) => tool.function.name);
const outcomes = (receipt) => receipt.calls.map(({ outcome }) => outcome);

describe.each(DATABASES)("%s", (kind) => {
  const team = useTeam(kind);

  async function someone() {
    const person = await team.member();
    function chat(...steps: Step[]) {
      const script = team.model.script(...steps);
      const id = script.tag;
      let runs = 0;
      const send = (text = "", more = {}) =>
        person.run(script, { text: `${id} ${text}`, runId: `r${++runs}`, ...more });
      const details = (runId = `r${runs}`) => person.ok("GET", `/api/chat/${id}/runs/${runId}`);
      return {
        id,
        script,
        send,
        details,
        last: () => script.requests.at(-1)!,
        next: () => send().then(() => script.requests.at(-1)!),
        set: (options: object) => person.ok("PATCH", `/api/chats/${id}`, options),
        undo: (runId: string, redo = false) => person.request("POST", `/api/chat/${id}/undo`, { runId, redo }),
        async approve(callId: string) {
          await person.ok("POST", `/api/chat/${id}/answer`, { callId, answer: { approved: true } });
          return (await details()).receipt;
        },
      };
    }
    const list = async () => (await person.ok("GET", "/api/memories")).memories;
    return {
      ...person,
      chat,
      list,
      texts: async () => (await list()).map(({ text }) => text),
      add: async (text: string) => (await person.ok("POST", "/api/memories", { text })).id,
      remove: (id: string) => person.ok("DELETE", `/api/memories/${id}`),
    };
  }

  describe("memories", () => {
    test("are one person's, on one line, stored once, and within their size even when added at once", async () => {
      const [ada, bob] = [await someone(), await someone()];
      const id = await ada.add(" Likes\ntea.\0 ");
      expect(await ada.add("Likes tea.")).toBe(id);
      expect([await ada.texts(), await bob.texts()]).toEqual([["Likes tea."], []]);
      for (const text of [" ", "x".repeat(501)])
        expect((await ada.request("POST", "/api/memories", { text })).status).toBe(400);
      expect((await ada.request("POST", `/api/memories/${id}`, { text: "Other" })).status).toBe(409);
      const adding = Array.from({ length: 22 }, (_, n) =>
        ada.request("POST", "/api/memories", { text: `${n}`.padEnd(500, "x") }),
      );
      const refused = (await Promise.all(adding)).filter(({ status }) => status === 409);
      expect(refused.map(({ json }) => json.error.message)).toEqual(
        Array(3).fill(expect.stringContaining("10,000 characters")),
      );
      expect(await ada.ok("GET", "/api/memories")).toMatchObject({ used: 9510, size: MEMORY_SIZE });
      expect(outcomes(await ada.chat(remember("y".repeat(500))).send())).toEqual(["error"]);
      await ada.ok("DELETE", "/api/memories");
      expect(await ada.texts()).toEqual([]);
    });

    test("stand in the system text, and a later one comes with the next message and outlasts a summary", async () => {
      const ada = await someone();
      await ada.add("Keeps bees.");
      const chat = ada.chat();
      const first = await chat.next();
      expect(first.texts("system").join()).toContain("Keeps bees.");
      const later = await ada.add("Rides a tandem.");
      const second = await chat.next();
      expect(second.body.messages.slice(0, 2)).toEqual(first.body.messages);
      expect(second.texts("user").at(-1)).toContain("Rides a tandem.");
      expect(all(second)).not.toContain("system-reminder");
      expect((await chat.next()).body.messages.slice(0, 4)).toEqual(second.body.messages);
      await chat.send("long ".repeat(500));
      await ada.ok("POST", `/api/chat/${chat.id}/compact`, {});
      expect(all(chat.script.task.requests.at(-1)!)).not.toMatch(/bees|tandem/);
      expect(all(await chat.next()).match(/bees|tandem/g)).toEqual(["bees", "tandem"]);
      await ada.remove(later);
      expect(all(await chat.next()).match(/bees|tandem|app-note/g)).toEqual(["bees"]);
      expect((await ada.request("GET", `/api/chats/${chat.id}/export`)).text).not.toMatch(/bees|tandem/);
    });

    test("once changed or deleted, the old words are in no request: not as a call, a note or a search's hit", async () => {
      const ada = await someone();
      const maker = ada.chat(remember("Is allergic to walnuts."), say("Noted, about cake."));
      await maker.send("my walnuts");
      const finder = ada.chat(
        call(["search_chats", { query: "cake" }]),
        say("Found."),
        call(["search_chats", { query: "cake" }]),
      );
      expect((await finder.next()).texts("tool").join()).toContain("my walnuts");
      const [{ id }] = await ada.list();
      await ada.ok("PATCH", `/api/memories/${id}`, { text: "Is allergic to pecans." });
      expect(all(await maker.next()).match(/allergic to \w+/g)).toEqual(Array(2).fill("allergic to pecans"));
      await ada.remove(id);
      expect(all(await maker.next())).not.toContain("allergic");
      expect(all(await finder.next())).not.toMatch(/allergic|walnuts/);
    });

    test("one that is deleted while a run goes on is not in its next step", async () => {
      const ada = await someone();
      const id = await ada.add("Keeps bees.");
      const chat = ada.chat((request) => ada.remove(id).then(() => call(["list_files", {}])(request)));
      await chat.send();
      expect(chat.script.requests.map((request) => all(request).includes("bees"))).toEqual([true, false]);
    });

    test("Undo takes back remembering and forgetting with the files, all or nothing, and Redo brings them back", async () => {
      const ada = await someone();
      const id = await ada.add("Lives in Oslo.");
      const chat = ada.chat(
        call(
          ["forget", { id }],
          ["remember", { text: "Lives in Porto." }],
          ["write_file", { name: "a.txt", content: "A" }],
        ),
      );
      expect((await chat.send()).kept).toEqual([]);
      expect(await ada.texts()).toEqual(["Lives in Porto."]);
      expect((await chat.undo("r1")).json).toEqual({ restored: ["a.txt"], kept: [] });
      await chat.undo("r1");
      expect(await ada.texts()).toEqual(["Lives in Oslo."]);
      const told = all(await chat.next());
      expect([told.includes("Oslo"), told.includes("Porto"), told.includes("changed in memory")]).toEqual([
        true,
        false,
        true,
      ]);
      await chat.undo("r1", true);
      expect(await ada.texts()).toEqual(["Lives in Porto."]);
      await ada.ok("PUT", `/api/chats/${chat.id}/files?name=a.txt`, { mine: true });
      expect((await chat.undo("r1")).status).toBe(409);
      expect(await ada.texts()).toEqual(["Lives in Porto."]);
      // What was forgotten is kept only for its chat's Undo.
      await ada.ok("DELETE", `/api/chats/${chat.id}`);
      expect((await ada.request("GET", `/api/memories/${id}`)).status).toBe(404);
      expect(await ada.texts()).toEqual(["Lives in Porto."]);
    });

    test("Undo leaves a memory that was known already, and Redo does not bring back a deleted one", async () => {
      const ada = await someone();
      await ada.add("Known.");
      const chat = ada.chat(call(["remember", { text: "Known." }], ["remember", { text: "New." }]));
      await chat.send();
      const [, made] = await ada.list();
      await chat.undo("r1");
      expect([await ada.texts(), (await ada.ok("GET", `/api/chats/${chat.id}/files`)).undone]).toEqual([
        ["Known."],
        ["r1"],
      ]);
      await ada.remove(made.id);
      await chat.undo("r1", true);
      expect(await ada.texts()).toEqual(["Known."]);
    });

    test("a call that is stopped while it waits for the database remembers nothing", async () => {
      const ada = await someone();
      const stop = new AbortController();
      const store = memoryStore(team.parts.database, team.parts.accounts.cache);
      const tool = memoryTools(team.parts, store).find(({ name }) => name === "remember")!;
      const calling = tool.execute({ text: "Late." }, { userId: ada.id, callId: "c", signal: stop.signal } as never);
      stop.abort(new Error("Stopped"));
      await expect(calling).rejects.toThrow("Stopped");
      expect(await ada.texts()).toEqual([]);
    });

    test("a sub-agent, a chat or a person with memory off has neither the tools nor the memories", async () => {
      const ada = await someone();
      const hasAny = (request: ModelRequest) =>
        /bees|tandem|app-note/.test(all(request)) || toolsOf(request).some((name) => THREE.includes(name));
      await ada.add("Keeps bees.");
      const child = team.model.script(remember("From below."));
      const chat = ada.chat(say("Harbour."), call(["delegate", { task: child.tag }]));
      expect(toolsOf(await chat.next())).toEqual(expect.arrayContaining(THREE));
      await ada.add("Rides a tandem.");
      await chat.send();
      expect([hasAny(child.requests[0]!), (await ada.list()).length]).toEqual([false, 2]);
      await chat.set({ memory: false });
      expect(hasAny(await chat.next())).toBe(false);
      const finder = ada.chat(call(["search_chats", { query: "Harbour" }]));
      expect(all(await finder.next())).not.toContain(chat.id);
      await ada.ok("PATCH", "/api/me", { memory: false });
      expect(hasAny(await ada.chat().next())).toBe(false);
    });

    test("a program has memory only through builtIns, and its instructions are not in Details", async () => {
      const ada = await someone();
      await ada.add("Keeps bees.");
      for (const builtIns of [[], ["remember"]]) {
        const script = team.model.script();
        const chat = team.parts
          .agentWith({ builtIns, profile: { instructions: "The host's." } })
          .chat(script.tag, ada.id);
        const stream = await chat.prompt({ message: { parts: [{ type: "text", text: script.tag }] } });
        while (await stream.next());
        expect(all(script.requests[0]!).includes("bees")).toBe(builtIns.length > 0);
        expect((await chat.details(stream.runId)).given?.instructions ?? []).toEqual([]);
      }
    });

    test("a person without memories costs a turn no query for them", async () => {
      const ada = await someone();
      await ada.remove(await ada.add("Gone."));
      const asked = vi.spyOn(team.parts.accounts.cache, "get");
      await ada.chat().send();
      expect(asked.mock.calls.map(([key]) => key.split(" ")[0])).toContain("preferences");
      expect(asked.mock.calls.filter(([key]) => key.startsWith("memories"))).toEqual([]);
      asked.mockRestore();
    });

    test.runIf(kind === "server")("another replica hears of a change", async () => {
      const ada = await someone();
      const other = await team.replica();
      await untilListening(other.database);
      await other.accounts.profile(ada.id);
      const heard = new Promise<void>((resolve) => other.accounts.cache.onDrop(resolve));
      await ada.add("Keeps bees.");
      await heard;
      const script = team.model.script();
      await ada.at(other).run(script);
      expect(all(script.requests[0]!)).toContain("bees");
    });

    test("an export carries them and the switch, and an imported chat is exposed from the start", async () => {
      const [ada, bob] = [await someone(), await someone()];
      const chat = ada.chat(remember("Keeps bees."), say("Noted."), remember("Planted."));
      await chat.send();
      await ada.ok("PATCH", "/api/me", { memory: false });
      const file = await ada.ok("GET", "/api/export");
      const reportOf = async () =>
        JSON.parse((await bob.request("POST", "/api/import", file)).text.trim().split("\n").at(-1)!).report;
      expect(await reportOf()).toMatchObject({ memories: 1, preferences: ["memory"] });
      expect(await reportOf()).toMatchObject({ memories: 0, leftOut: [] });
      expect(await bob.list()).toEqual(await ada.list());
      await bob.ok("PATCH", "/api/me", { memory: null });
      const [{ id }] = (await bob.ok("GET", "/api/chats")).chats;
      const { calls } = await bob.run(chat.script, { chatId: id });
      expect(calls[0].hook.reason).toContain("imported");
    });
  });

  describe("exposure", () => {
    const reasonIn = (receipt) => receipt.calls.at(-1).hook?.reason;

    test("the model's own files expose nothing, and a person's version does once it is read", async () => {
      const ada = await someone();
      const read = call(["run_javascript", { code: "files.list().map(({ name }) => files.read(name)).join()" }]);
      const chat = ada.chat(
        call(["write_file", { name: "a.txt", content: "A" }]),
        read,
        remember("One."),
        say("."),
        remember("Two."),
        say("."),
        read,
        remember("Three."),
      );
      expect(outcomes(await chat.send())).toEqual(["done", "done", "done"]);
      await ada.ok("PUT", `/api/chats/${chat.id}/files?name=a.txt`, { pasted: true });
      expect(outcomes(await chat.send())).toEqual(["done"]);
      const receipt = await chat.send();
      expect(reasonIn(receipt)).toContain("a file that the model did not write");
      await chat.approve(receipt.calls[1].id);
      expect(await ada.texts()).toEqual(["One.", "Two.", "Three."]);
    });

    test("an attachment exposes every branch, and a chat that finds such a chat", async () => {
      const ada = await someone();
      const chat = ada.chat(
        say("Quay."),
        call(["remember", { text: "A." }], ["forget", { id: "x" }], ["search_chats", { query: "a" }]),
      );
      const file = { type: "file", filename: "a.txt", mediaType: "text/plain", url: "data:text/plain,words" };
      const message = (...parts: object[]) => [
        { id: "m", role: "user", parts: [{ type: "text", text: chat.id }, ...parts] },
      ];
      await ada.ok("POST", "/api/chat", { id: chat.id, messages: message(file) });
      await ada.ok("POST", "/api/chat", { id: chat.id, messages: message(), messageId: "m" });
      expect(all(chat.last())).not.toContain("a.txt");
      expect((await ada.ok("GET", "/api/waiting")).waiting.map(({ tool }) => tool)).toEqual(THREE);
      const finder = ada.chat(call(["search_chats", { query: "Quay" }]), remember("B."));
      expect(reasonIn(await finder.send())).toContain("an earlier chat");
    });

    test("a project's table exposes the chat that queries it, even if an engine has it already", async () => {
      const ada = await someone();
      const { id } = await ada.ok("POST", "/api/projects", { name: "Harbour" });
      await ada.ok("POST", `/api/projects/${id}/files?name=boats.json`, [{ boat: "Tern" }]);
      for (const _ of [1, 2]) {
        const chat = ada.chat(call(["run_sql", { query: 'from "boats.json"' }]), remember("A."));
        expect(outcomes(await chat.send("", { projectId: id }))).toEqual(["done", "waiting"]);
      }
    });

    test("switching memory off refuses a call that waits, and only a grant by name lets one pass", async () => {
      const ada = await someone();
      const chat = ada.chat(remember("A."), say("."), remember("B."));
      await chat.set({});
      await markExposed(team.parts.database.orm, chat.id, "copied");
      const { calls } = await chat.send();
      await chat.set({ memory: false });
      expect(outcomes(await chat.approve(calls[0].id))).toEqual(["error"]);
      await chat.set({ memory: null, allowedTools: ["remember"] });
      await chat.send();
      expect(await ada.texts()).toEqual(["B."]);
    });
  });

  test("Details has what each run was given, as it was then", async () => {
    const ada = await someone();
    const id = await ada.add("Keeps bees.");
    await ada.ok("PATCH", "/api/me", { instructions: "Be brief." });
    const project = await ada.ok("POST", "/api/projects", { name: "Harbour", instructions: "Rhyme." });
    const chat = ada.chat();
    await chat.set({ instructions: "In Welsh.", projectId: project.id });
    const request = await chat.next();
    await chat.send();
    await chat.set({ instructions: null, toolsOff: ["delegate"] });
    await ada.remove(id);
    await chat.send();
    const [mine, its] = [
      { of: "person", text: "Be brief." },
      { of: "project", text: expect.stringContaining("Rhyme.") },
    ];
    const given = {
      instructions: [mine, { of: "chat", text: "In Welsh." }, its],
      memories: [id],
      files: [],
      tools: toolsOf(request),
    };
    expect((await chat.details("r2")).given).toEqual(given);
    expect((await chat.details("r3")).given).toEqual({
      ...given,
      instructions: [mine, its],
      memories: [],
      tools: given.tools.filter((name) => name !== "delegate"),
    });
    const everything = (await ada.request("GET", "/api/export")).text;
    expect(everything.match(/In Welsh/g)).toHaveLength(1);
    expect((await ada.request("GET", `/api/chats/${chat.id}/export`)).text).not.toContain("Be brief.");
  });

  describe("a chat's switches", () => {
    test("a tool that is switched off during a run does not start, in a sub-agent either", async () => {
      const ada = await someone();
      const child = team.model.script(hang());
      const chat = ada.chat(call(["delegate", { task: child.tag }]));
      await chat.set({ toolsOff: ["run_javascript"] });
      const running = chat.send();
      const request = await child.arrived();
      expect(toolsOf(request)).not.toContain("run_javascript");
      await chat.set({ toolsOff: ["write_file"] });
      call(["write_file", { name: "a.txt", content: "A" }])(request);
      expect(outcomes((await running).calls[0].child)).toEqual(["error"]);
      expect(child.requests[1]!.prompt).toContain("switched the tool write_file off");
    });

    test.runIf(kind === "embedded")(
      "an MCP server is listed and switched as one, and its result exposes from a sub-agent",
      async () => {
        const lab = openMcpLab();
        await team.admin.ok("POST", "/api/mcp", {
          json: JSON.stringify({ lab: { ...lab.entry, autoApprove: ["read"] } }),
        });
        try {
          const ada = await someone();
          const child = team.model.script(call([labTool("read"), { label: "a" }]));
          const chat = ada.chat(
            call([labTool("write"), { label: "b" }]),
            say("."),
            call(["delegate", { task: child.tag }]),
            remember("A."),
          );
          lab.release("a");
          const { calls } = await chat.send();
          await chat.set({ serversOff: ["lab"], toolsOff: ["run_sql"] });
          const { tools, servers } = await ada.ok("GET", `/api/tools?chatId=${chat.id}`);
          expect(servers).toEqual(["lab"]);
          expect(tools).toContainEqual(expect.objectContaining({ name: labTool("write"), server: "lab", asks: true }));
          expect(tools).toContainEqual(expect.objectContaining({ name: "run_sql", asks: false }));
          expect((await (await someone()).request("GET", `/api/tools?chatId=${chat.id}`)).status).toBe(404);
          expect([outcomes(await chat.approve(calls[0].id)), lab.calls()]).toEqual([["error"], []]);
          expect(toolsOf(chat.last()).filter((name) => name.startsWith("lab__"))).toEqual([]);
          await chat.set({ serversOff: null });
          expect((await chat.send()).calls[1].hook.reason).toContain("MCP server");
        } finally {
          await team.admin.ok("DELETE", "/api/mcp/lab");
          lab.close();
        }
      },
    );
  });
});
