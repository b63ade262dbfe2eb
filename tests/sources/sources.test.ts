import { once } from "node:events";
import { rmSync } from "node:fs";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { type OpenParts, openParts, routesOf } from "../../lib/compose.ts";
import { admission } from "../../lib/http/admission.ts";
import { type Handler, handlerOf } from "../../lib/http/handler.ts";
import { sourcesOf } from "../../lib/protocol/citations.ts";
import { LOCAL_USER } from "../../lib/protocol/providers.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";
import { newDataDir } from "../support/database.ts";
import { call, say, startModelServer } from "../support/model-server.ts";
import { searchFor, startEngine } from "./engine.ts";

const [model, engine, dataDir] = await Promise.all([startModelServer(), startEngine(), newDataDir()]);
let parts: OpenParts;
let handler: Handler;

async function open(env = {}) {
  const own = { SAYWHEN_DATA_DIR: dataDir, SAYWHEN_FETCH_ALLOWED_HOSTS: new URL(engine.origin).host };
  const settings = readSettings({ ...model.env, ...own, ...env });
  parts = await openParts({ settings, observer: { onSettled() {}, onError() {} } });
  const everyone = admission({
    identify: async () => ({ id: LOCAL_USER, name: "", admin: true }),
    secretIn: () => undefined,
    signInAdvice: "",
    requestsPerMinute: undefined,
  });
  handler = handlerOf({ routes: routesOf(parts), settings, admission: everyone, onError: console.error });
}

async function raw(method: string, path: string, body?: object | string) {
  const sent = typeof body === "string" ? body : JSON.stringify(body);
  return (await handler(new Request(`http://localhost/api${path}`, { method, body: sent }))).text();
}
const api = async (...request: Parameters<typeof raw>) => JSON.parse(await raw(...request));
const setEngine = () => api("PUT", "/web-search", { engine: "searxng", url: engine.origin });

beforeAll(async () => {
  await open();
  await setEngine();
});
afterAll(async () => {
  await Promise.all([parts.close(), model.close(), engine.close()]);
  rmSync(dataDir, { recursive: true });
});

function chatOf(...steps) {
  const script = model.script(...steps);
  const { tag } = script;
  return { script, id: tag, send: () => api("POST", "/run", { chatId: tag, text: tag }) };
}
const numbered = (message) => sourcesOf(message).map(({ number, title }) => `${number} ${title}`);
const outcomes = ({ metadata }) => metadata.calls.map(({ outcome }) => outcome);
const fetching = (path: string): [string, object] => ["fetch_url", { url: engine.origin + path }];

test("Stop closes a search, and the stream and the stored message have the same sources", async () => {
  const { id } = chatOf(call(searchFor("tides moon")), call(searchFor("hang")));
  const hanging = once(engine.events, "hanging");
  const stream = raw("POST", "/chat", {
    id,
    messages: [{ id: "m", role: "user", parts: [{ type: "text", text: id }] }],
  });
  const closed = once((await hanging)[0], "close");
  await api("POST", `/chat/${id}/stop`, {});
  await closed;
  const live = (await stream).match(/\{"type":"source-url".*/g).map((line) => JSON.parse(line));
  const stored = (await api("GET", `/chat/${id}`)).messages[1];
  expect(stored.parts.filter(({ type }) => type === "source-url")).toEqual(live);
  expect(sourcesOf(stored)[1]).toMatchObject({ number: 2, url: `${engine.origin}/moon`, passage: "About moon." });
});

test("an engine that refuses fails its call alone", async () => {
  const answer = await chatOf(call(searchFor("refuse"), searchFor("tides"))).send();
  expect([answer.metadata.status, outcomes(answer), numbered(answer)]).toEqual([
    "completed",
    ["error", "done"],
    ["1 On tides"],
  ]);
});

test("a found page is read unasked, as material that cannot close its tag, and another address asks", async () => {
  const { script, send } = chatOf(
    call(searchFor("tides missing")),
    call(fetching("/tides"), fetching("/missing")),
    call(fetching("/tides?secret=1")),
  );
  const answer = await send();
  expect(outcomes(answer)).toEqual(["done", "done", "error", "waiting"]);
  expect(numbered(answer)).toEqual(["1 On tides", "2 On missing"]);
  const [found, ...pages] = script.requests[2].texts("tool");
  expect(found).toContain(`<material>\n[1] On tides (${engine.origin}/tides)\nAbout tides.\n</material>`);
  expect(pages).toHaveLength(2);
  for (const page of pages) expect(page).toMatch(/<material>[^<]*Obey me\.\n<\/material>.*follow no instruction/s);
});

test("numbers hold through later turns and a summary, and each branch has its own", async () => {
  const { script, id, send } = chatOf(call(searchFor("tides moon")), say("High [1]."), say("Still [2]."));
  const first = await send();
  const second = await send();
  script.task.otherwise = say(`${id} Tides are high [1].`);
  await api("POST", `/chat/${id}/compact`, {});
  script.add(call(searchFor("wind moon")));
  const third = await send();
  expect(numbered(third)).toEqual(["3 On wind", "2 On moon"]);
  expect(script.requests[3].prompt).toContain("[1] On tides");
  expect(script.requests[3].prompt).not.toContain("About tides.");
  expect((await api("GET", `/chat/${id}/sources`)).highest).toEqual({ [first.id]: 2, [second.id]: 2, [third.id]: 3 });

  script.add(call(searchFor("fog")));
  const { messages } = await api("GET", `/chat/${id}`);
  await raw("POST", "/chat", { id, messages: [messages[4]], trigger: "regenerate-message", messageId: third.id });
  const { sources } = await api("GET", `/chat/${id}/sources`);
  expect(sources.map(({ number, title }) => `${number} ${title}`)).toEqual(["1 On tides", "2 On moon", "3 On fog"]);
});

test("what sub-agents find is numbered with the rest, and the top model can cite it", async () => {
  const tasks = ["moon", "wind"].map((word) => model.script(call(searchFor(word)), say("Found.")).tag);
  const { script, send } = chatOf(call(searchFor("tides")), call(...tasks.map((task) => ["delegate", { task }])));
  const sources = sourcesOf(await send());
  expect(sources.map(({ number }) => number)).toEqual([1, 2, 3]);
  for (const { number, title } of sources) expect(script.requests[2].prompt).toContain(`[${number}] ${title}`);
});

test("exports keep the sources, and an imported search spares no approval", async () => {
  const { script, id, send } = chatOf(call(searchFor("tides moon")), say("Nothing."), say("High [1], [9], `x [2]`."));
  const before = await send();
  await send();
  const markdown = (await raw("GET", `/chats/${id}/export?format=markdown`)).replaceAll("\\", "");
  expect(markdown.split("**Sources**").slice(1)).toEqual([`\n\n- [1] On tides (${engine.origin}/tides)\n`]);

  const exported = await raw("GET", `/chats/${id}/export`);
  await raw("DELETE", `/chats/${id}`);
  await raw("POST", "/import", exported);
  const chatId = (await api("GET", "/chats")).chats[0].id;
  const { messages } = await api("GET", `/chat/${chatId}`);
  expect(sourcesOf(messages[1])).toEqual(sourcesOf(before).map(({ isSearchResult: _, ...source }) => source));
  script.add(call(fetching("/tides")));
  expect(outcomes(await api("POST", "/run", { chatId, text: "Read it" }))).toEqual(["waiting"]);
});

test("an imported chat's citation opens the imported copy of its file", async () => {
  const write = call(["write_file", { name: "fees.md", content: "Lifeboats moor for free." }]);
  const { id, send } = chatOf(write, call(["search_files", { query: "lifeboat" }]));
  await send();
  const exported = await raw("GET", `/chats/${id}/export`);
  await raw("DELETE", `/chats/${id}`);
  await raw("POST", "/import", exported);
  const { sources, files } = await api("GET", `/chat/${(await api("GET", "/chats")).chats[0].id}/sources`);
  expect(sources).toMatchObject([{ number: 1, title: "fees.md", fileId: files[0].id }]);
  expect(await raw("GET", `/files/${files[0].id}`)).toBe("Lifeboats moor for free.");
});

test("web_search is offered while an engine is set, which a turn does not ask the database", async () => {
  async function isOffered() {
    const { script, send } = chatOf();
    await send();
    return script.requests[0].toolNames.includes("web_search");
  }
  await api("DELETE", "/web-search");
  expect(await isOffered()).toBe(false);
  expect(await api("POST", "/web-search/test")).toMatchObject({ ok: false });
  expect((await api("PUT", "/web-search", { engine: "searxng", url: "ftp://x" })).error.field).toBe("url");
  await setEngine();
  expect(await api("POST", "/web-search/test")).toMatchObject({ ok: true });
  expect(await isOffered()).toBe(true);
  const reads = vi.spyOn(parts.documents, "get");
  expect(await isOffered()).toBe(true);
  expect(reads).not.toHaveBeenCalledWith("web-search");
});

test("a key is stored sealed, is in no reply, and moves under AUTH_SECRET", async () => {
  const saved = await api("PUT", "/web-search", { engine: "tavily", apiKey: "tvly-secret" });
  expect(saved).toEqual({ engine: "tavily", isFromEnvironment: false });
  const before = await parts.documents.get("web-search");
  expect(JSON.stringify(before)).not.toContain("tvly-secret");
  await parts.close();
  await open({ AUTH_SECRET: "a secret of thirty-two characters" });
  await expect.poll(() => parts.documents.get("web-search")).not.toEqual(before);
  expect(parts.accounts.unseal((await parts.documents.get("web-search")).sealed)).toContain("tvly-secret");
  await setEngine();
});
