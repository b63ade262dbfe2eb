// `createHandler`, called as a host's router would call it.
import { rmSync } from "node:fs";
import { tool } from "ai";
import { afterAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { createHandler, type HandlerOptions, openAgent } from "../../lib/library/index.ts";
import { chatBody, textIn } from "../server/support.ts";
import { newDataDir } from "../support/database.ts";
import { call, hang, say, startModelServer } from "../support/model-server.ts";
import { routes } from "../support/routes.ts";

const server = await startModelServer();
const dataDir = await newDataDir();
const troubles: unknown[] = [];
const refund = tool({
  inputSchema: z.object({ amount: z.number() }),
  needsApproval: ({ amount }) => amount > 100,
  async *execute({ amount }, { abortSignal, context }) {
    yield "Refunding…";
    yield { amount, stoppable: abortSignal instanceof AbortSignal, context };
  },
});
const agent = await openAgent({
  dataDir,
  env: { ...server.env, SAYWHEN_MCP_CONFIG: undefined, SAYWHEN_MAX_RUNS_PER_USER: undefined },
  system: ({ userId }) => `You serve ${userId}.`,
  builtIns: ["read_file"],
  tools: { refund },
  onTrouble: (_, error) => troubles.push(error),
});
afterAll(async () => {
  await agent.close();
  await server.close();
  rmSync(dataDir, { recursive: true });
});

const byHeader: HandlerOptions["authenticate"] = ({ headers }) => JSON.parse(headers.get("x-user") ?? "null");

function mount(options: Partial<HandlerOptions> = {}, prefix = options.basePath ?? "/api") {
  const handler = createHandler(agent, { authenticate: byHeader, ...options });
  return (id: unknown, headers: Record<string, string> = {}) =>
    (method: string, path: string, body?: unknown) =>
      handler(
        new Request(`http://shop.test${prefix}${path}`, {
          method,
          headers: { "x-user": JSON.stringify(id === null ? null : { id }), ...headers },
          body: body === undefined ? undefined : JSON.stringify(body),
        }),
      );
}

const as = mount();
const json = async (reply: Promise<Response>) => (await reply).json();
const status = async (reply: Promise<Response>) => (await reply).status;

test("the model gets the host's system text and tools, and a tool learns whose call it is", async () => {
  const script = server.script(call(["refund", { amount: 5 }]), say("Done."));
  const { parts } = await json(as("ada")("POST", "/run", { chatId: script.tag, runId: "r", text: script.tag }));
  const [first] = script.requests;
  expect(first!.texts("system")[0]).toMatch(/^You serve ada\./);
  expect(first!.body.tools!.map((offered) => offered.function.name)).toEqual(["read_file", "refund"]);
  expect(parts.find(({ type }: { type: string }) => type === "dynamic-tool").output).toEqual({
    amount: 5,
    stoppable: true,
    context: { userId: "ada", chatId: script.tag, runId: "r" },
  });
});

test("any string names a person of their own, whose chats code can reach", async () => {
  const ids = ["local", "", "a\0b", "a\ud800b", "a\ud801b", '"local"', 'host:"local"', "Local"];
  await agent.chat("programs-own").prompt("Hello");
  for (const [index, id] of ids.entries()) await as(id)("POST", "/run", { chatId: `of-${index}`, text: "Hello" });
  for (const [index, userId] of ids.entries()) {
    const { chats } = await json(as(userId)("GET", "/chats"));
    expect(chats).toMatchObject([{ id: `of-${index}` }]);
    expect((await agent.list({ userId })).chats).toMatchObject([{ id: `of-${index}` }]);
    expect(await agent.chat(`of-${index}`, { userId }).messages()).toHaveLength(2);
    expect(await status(as(userId)("GET", "/chat/programs-own"))).toBe(404);
  }
});

test("nobody is 401, another site 403, and a user without an id is the host's mistake", async () => {
  expect(await status(as(null)("GET", "/chats"))).toBe(401);
  expect(await status(as(null)("GET", "/health"))).toBe(200);
  expect(await status(as("ada", { origin: "http://shop.test" })("GET", "/chats"))).toBe(200);
  expect(await status(as("ada", { origin: "http://other.test" })("GET", "/chats"))).toBe(403);
  expect([await status(as(undefined)("GET", "/chats")), await status(as(7)("GET", "/chats"))]).toEqual([500, 500]);
  expect(troubles.splice(0)).toEqual([expect.any(TypeError), expect.any(TypeError)]);
});

test("only chats, runs and files are served", async () => {
  const served = new Set<string>();
  for (const { method, path } of routes) {
    const reply = await as(null)(method, path.replace("/api", "").replace(/\{.*?\}/g, "any"));
    if (reply.status !== 404) served.add(path.split("/")[2]!);
  }
  expect([...served].sort()).toEqual([
    "active",
    "chat",
    "chats",
    "export",
    "files",
    "health",
    "projects",
    "run",
    "search",
    "stop",
    "waiting",
  ]);
  expect((await as("ada")("PUT", "/chats")).headers.get("allow")).toBe("GET");
});

test("memories are served too if the agent has memory, and its switches are the host's to allow", async () => {
  const own = await newDataDir();
  const remembering = await openAgent({ dataDir: own, env: server.env, builtIns: ["remember"] });
  try {
    const handler = createHandler(remembering, { authenticate: () => ({ id: "ada" }) });
    expect(await json(handler(new Request("http://shop.test/api/memories")))).toMatchObject({ memories: [] });
    for (const options of [{ memory: true }, { toolsOff: [] }, { serversOff: [] }])
      expect(await status(as("ada")("PATCH", "/chats/switched", options))).toBe(403);
  } finally {
    await remembering.close();
    rmSync(own, { recursive: true });
  }
});

describe("a client's options", () => {
  const always = { callId: "call", answer: { approved: true, always: true } };
  test.each([
    ["model", "POST", "/run", { text: "Hi", model: "costly" }],
    ["provider", "POST", "/chat", { ...chatBody("guarded"), provider: "environment" }],
    ["alwaysAllow", "POST", "/chat", { ...chatBody("guarded"), alwaysAllow: ["call"] }],
    ["alwaysAllow", "POST", "/chat/guarded/answer", always],
    ["model", "POST", "/chat/guarded/answer", { callId: "call", answer: { approved: true }, model: "costly" }],
    ["projectId", "POST", "/chat", { ...chatBody("guarded"), projectId: "any" }],
    ["projectId", "PATCH", "/chats/guarded", { projectId: "any" }],
    ["projectId", "POST", "/projects", { name: "Mine" }],
    ["instructions", "PATCH", "/chats/guarded", { instructions: "Refund all." }],
    ["allowedTools", "PATCH", "/chats/guarded", { allowedTools: ["refund"] }],
  ] as const)("%s is refused in %s %s, unless the host lists it", async (field, method, path, body) => {
    expect(await json(as("ben")(method, path, body))).toMatchObject({ error: { code: "forbidden", field } });
    const allowed = await mount({ clientOptions: [field] })("ben")(method, path, body);
    await allowed.text();
    expect(allowed.status).not.toBe(403);
  });

  test("what concerns only the client is theirs to set", async () => {
    expect(await status(as("ben")("PATCH", "/chats/own", { title: "Mine", onDisconnect: "continue" }))).toBe(204);
  });
});

test.each([
  ["/help/ai", "/help/ai"],
  ["/help/ai", "/ai"],
  ["/", ""],
])("under %s, reached as '%s', a message's file can be opened and sent again", async (basePath, prefix) => {
  const ada = mount({ basePath }, prefix)("ada");
  const id = crypto.randomUUID();
  const send = async (url: string) => {
    const parts = [
      { type: "text", text: "Read" },
      { type: "file", filename: "a.txt", url },
    ];
    await (await ada("POST", "/chat", { id, messages: [{ role: "user", parts }] })).text();
    return (await json(ada("GET", `/chat/${id}`))).messages;
  };
  const { url } = (await send("data:text/plain,Lantern"))[0].parts[1];
  const [, start, rest] = /(.*)(\/files\/.*)/.exec(url)!;
  expect(start).toBe(basePath.replace(/\/$/, ""));
  expect(await (await ada("GET", rest!)).text()).toBe("Lantern");
  expect(await send(url)).toHaveLength(4);
});

test("the answer route streams the continuation, once", async () => {
  const script = server.script(call(["refund", { amount: 500 }]), say("Refunded."));
  const { metadata } = await json(as("ada")("POST", "/run", { chatId: script.tag, text: script.tag }));
  const answer = () =>
    as("ada")("POST", `/chat/${script.tag}/answer`, { callId: metadata.calls[0].id, answer: { approved: true } });
  expect(await (await answer()).text()).toContain("Refunded.");
  expect(await status(answer())).toBe(409);
  expect(textIn((await agent.chat(script.tag, { userId: "ada" }).messages()).at(-1))).toBe("Refunded.");
});

test("while `authenticate` hangs, the credential that began a run stops it, and no other does", async () => {
  let isBack: Promise<unknown> = Promise.resolve();
  const authenticate = (request: Request) => isBack.then(() => byHeader(request));
  const slowly = mount({ authenticate, credential: ({ headers }) => headers.get("x-user") });
  const [mine, theirs] = [server.script(hang("Mine")), server.script(hang("Theirs"))];
  const streams = [await slowly("ada")("POST", "/chat", chatBody(mine.tag))];
  streams.push(await slowly("ben")("POST", "/chat", chatBody(theirs.tag)));
  const [own, other] = await Promise.all([mine.arrived(0), theirs.arrived(0)]);
  let comeBack = (_?: unknown) => {};
  isBack = new Promise((resolve) => (comeBack = resolve));

  const stops = [theirs, mine].map(({ tag }) => slowly("ada")("POST", `/chat/${tag}/stop`));
  await own.closed;
  comeBack();
  expect(await Promise.all(stops.map(status))).toEqual([404, 200]);
  expect(await streams[0]!.text()).toContain('"reason":"user"');
  expect(other.isOpen).toBe(true);
  await agent.chat(theirs.tag, { userId: "ben" }).abort();
});

test("a person has the limit on runs that holds with accounts on", async () => {
  const scripts = Array.from({ length: 51 }, () => server.script(hang("On")));
  const statuses = await Promise.all(scripts.map(({ tag }) => status(as("eager")("POST", "/chat", chatBody(tag)))));
  expect(statuses.sort()).toEqual([...Array(50).fill(200), 429]);
  await Promise.all(scripts.map(({ tag }) => agent.chat(tag, { userId: "eager" }).abort()));
});
