// Walks every route, so that a new route cannot forget who may use it.
import { once } from "node:events";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { z } from "zod";
import * as routeFile from "../../app/api/[...path]/route.ts";
import { METHODS, type Route } from "../../lib/http/route.ts";
import type { RequestOptions } from "../support/app.ts";
import { call, hang, say } from "../support/model-server.ts";
import { newSubscription } from "../support/push-service.ts";
import { routes } from "../support/routes.ts";
import { appForFile, chatBody, signUp } from "./support.ts";

const nameOf = ({ method, path }: Route) => `${method} ${path}`;
const withAccess = (access: string) => routes.filter(({ spec }) => (spec.access ?? "user") === access);

const PUBLIC = [
  "GET /api/auth/{...path}",
  "POST /api/auth/{...path}",
  "GET /api/health",
  "GET /api/openapi.json",
  "GET /api/mcp/{name}/callback",
  // These decide by the link who may read.
  ...["GET /api/shares/{id}", "GET /api/shares/{id}/files/{fileId}", "GET /api/shares/{id}/files/{fileId}/table"],
];

/** These name nothing of anyone else's. Every other route for users has to say 404 to a stranger. */
const ONLY_ONES_OWN = [
  ...["GET /api/me", "PATCH /api/me", "GET /api/models", "GET /api/keys", "POST /api/keys"],
  ...["GET /api/chats", "GET /api/search", "GET /api/export", "POST /api/import", "POST /api/files"],
  ...["GET /api/waiting", "GET /api/active", "POST /api/stop", "GET /api/usage", "GET /api/budget"],
  ...["GET /api/schedules", "POST /api/schedules"],
  ...["GET /api/projects", "POST /api/projects"],
  ...["GET /api/push", "POST /api/push"],
  "GET /api/mcp-connections",
  "GET /api/shares",
  ...["GET /api/tools", "GET /api/memories", "POST /api/memories", "DELETE /api/memories", "POST /api/memories/{id}"],
  ...["GET /v1/models", "POST /v1/chat/completions"],
];

/** The chat's id too, since a search's reply cuts its text into pieces. */
const OWNERS_WORDS = /Secret (tag|answer|file|key)|About tag|"diary"/;

const REQUESTS_PER_MINUTE = 200;
const running = appForFile(() => ({
  SAYWHEN_AUTH: "on",
  SAYWHEN_SIGNUP: "open",
  SAYWHEN_FETCH_ALLOWED_HOSTS: new URL(running.model.url).host,
  SAYWHEN_MAX_REQUESTS_PER_MINUTE: String(REQUESTS_PER_MINUTE),
}));

let admin: RequestOptions;
let owner: RequestOptions;
let stranger: RequestOptions;
/** The owner's things, by the first word of the paths that name them. */
const owned: Record<string, string> = { chat: "diary", chats: "diary" };

beforeAll(async () => {
  admin = await signUp(running.app, "admin");
  owner = await signUp(running.app, "owner");
  stranger = await signUp(running.app, "stranger");
  const { tag } = running.model.script(
    call(["delegate", { task: running.model.script(say("Secret answer")).tag }]),
    say("Secret answer"),
  );
  const entry = { chatId: "diary", runId: "entry", text: `Secret ${tag}` };
  owned.calls = (await running.app.request("POST", "/api/run", entry, owner)).json.metadata.calls[0].id;
  await running.app.request("PUT", "/api/chats/diary/files?name=page.txt", "Secret file", owner);
  owned.files = (await running.app.request("POST", "/api/files?name=a.csv", "Secret file", owner)).json.id;
  owned.projects = (await running.app.request("POST", "/api/projects", { name: "Secret tag" }, owner)).json.id;
  const ofProject = `/api/projects/${owned.projects}/files?name=a.txt`;
  owned.fileId = (await running.app.request("POST", ofProject, "Secret file", owner)).json.id;
  owned.memories = (await running.app.request("POST", "/api/memories", { text: "Secret tag" }, owner)).json.id;
  owned.keys = (await running.app.request("POST", "/api/keys", { name: "Secret key" }, owner)).json.id;
  owned.push = (await running.app.request("POST", "/api/push", newSubscription(running.model.url).json, owner)).json.id;
  const schedule = { text: "Secret tag", cron: "0 9 * * *", paused: true };
  owned.schedules = (await running.app.request("POST", "/api/schedules", schedule, owner)).json.id;
});

/** A request that is valid for this route, and aimed at the owner's things. */
function aim({ method, path, spec }: Route, options?: RequestOptions) {
  const id = owned[path.split("/")[2]!] ?? "any";
  const url = path
    .replace("{fileId}", owned.fileId!)
    .replace("{runId}", "entry")
    .replace("{callId}", owned.calls!)
    .replace(/\{[.\w]+\}/, id);
  const fields = {
    ...chatBody("diary"),
    chatId: "diary",
    runId: "entry",
    text: "Hello",
    title: "Mine",
    name: "Mine",
    showsText: true,
    callId: "call",
    answer: { approved: true },
  };
  const taken = Object.entries(fields).filter(([name]) => spec.body instanceof z.ZodObject && name in spec.body.shape);
  return running.app.request(
    method,
    `${url}?q=Secret&name=page.txt`,
    method === "GET" ? undefined : Object.fromEntries(taken),
    options,
  );
}

async function statuses(list: Route[], options?: RequestOptions) {
  const found: Record<string, number> = {};
  for (const route of list) found[nameOf(route)] = (await aim(route, options)).status;
  return found;
}

const all = (list: Route[], status: number) => Object.fromEntries(list.map((route) => [nameOf(route), status]));

test("the file under app/api exports every method that a route can have, and there is no other", () => {
  expect(Object.keys(import.meta.glob("/app/**/route.ts"))).toEqual(["/app/api/[...path]/route.ts"]);
  expect(Object.keys(routeFile).sort()).toEqual(METHODS);
});

test("only the known few routes are public", () => {
  expect(withAccess("public").map(nameOf).sort()).toEqual(PUBLIC.toSorted());
});

test("what installing needs is served to the signed-out, since browsers ask for it without cookies", async () => {
  const { icons } = (await running.app.request("GET", "/manifest.webmanifest")).json;
  for (const path of [...icons.map(({ src }) => src), "/icons/apple.png", "/icons/badge.png", "/service-worker.js"])
    expect((await running.app.request("GET", path)).headers.get("content-type"), path).toMatch(/png|javascript/);
});

test("the OpenAPI document covers every route", async () => {
  const { paths } = (await running.app.request("GET", "/api/openapi.json")).json;
  for (const { method, path, spec } of routes)
    expect(paths[path.replace("...", "")][method.toLowerCase()].summary).toBe(spec.summary);
  expect(paths["/api/live"].get).toBeDefined();
  expect(paths["/api/run"].post.requestBody.content["application/json"].schema.required).toEqual(["text"]);
});

test("signed out, or with a wrong key: 401", async () => {
  const guarded = [...withAccess("user"), ...withAccess("admin")];
  expect(await statuses(guarded)).toEqual(all(guarded, 401));
  expect(await statuses(guarded, { headers: { authorization: "Bearer wrong" } })).toEqual(all(guarded, 401));
});

test("suspended, with a session or a key: 401 that says why, until it is lifted", async () => {
  const { app, model } = running;
  const session = await signUp(app, "paused");
  const { id } = (await app.request("GET", "/api/me", undefined, session)).json.user;
  const { key } = (await app.request("POST", "/api/keys", { name: "Script" }, session)).json;
  const program = { headers: { authorization: `Bearer ${key}` } };
  const socket = new WebSocket(`${app.url}/api/live`, program);
  await once(socket, "open");
  const closed = once(socket, "close");
  const [chat, completion] = [model.script(hang("In a chat")), model.script(hang("For a client"))];
  const asked = { model: "default", stream: true, messages: [{ role: "user", content: completion.tag }] };
  const streams = await Promise.all([
    app.fetch("POST", "/api/chat", chatBody(chat.tag), session),
    app.fetch("POST", "/v1/chat/completions", asked, program),
  ]);
  await chat.arrived();

  await app.request("PATCH", `/api/users/${id}`, { suspended: true, admin: true }, admin);
  await Promise.all([chat.requests[0]!.closed, completion.requests[0]!.closed]);
  expect(await streams[0].text()).toContain('"status":"cancelled"');
  expect(await streams[1].text()).toContain("This account is suspended");
  expect((await closed).map(String)).toEqual(["1008", "This account is suspended."]);
  const guarded = [...withAccess("user"), ...withAccess("admin")];
  for (const who of [session, program]) {
    expect(await statuses(guarded, who)).toEqual(all(guarded, 401));
    expect((await app.request("GET", "/api/me", undefined, who)).text).toContain("This account is suspended");
    await expect(once(new WebSocket(`${app.url}/api/live`, who), "open")).rejects.toThrow(/401/);
  }

  await app.request("PATCH", `/api/users/${id}`, { suspended: false }, admin);
  for (const who of [session, program])
    expect((await app.request("GET", `/api/chat/${chat.tag}`, undefined, who)).status).toBe(200);
  expect((await app.request("PATCH", `/api/users/${id}`, { suspended: true }, session)).text).toContain("yourself");
});

test("from another site's page: 403, even for the administrator", async () => {
  const headers = { ...admin.headers, origin: "http://other.test" };
  expect(await statuses(routes, { headers })).toEqual(all(routes, 403));
  expect((await running.app.request("GET", "/", undefined, { headers })).status).toBe(403);
});

test("an administrator's route, for anyone else: 403", async () => {
  const managing = routes.filter(
    ({ path }) => /^\/api\/(providers|mcp|web-search|users)/.test(path) && !/connect|callback/.test(path),
  );
  expect(await statuses([...managing, ...withAccess("admin")], stranger)).toEqual(all(withAccess("admin"), 403));
});

test("someone else's chat, file or key: 404, even for the administrator, and nothing changes", async () => {
  const naming = withAccess("user").filter((route) => !ONLY_ONES_OWN.includes(nameOf(route)));
  const before = await running.app.request("GET", "/api/chat/diary", undefined, owner);
  const found = await Promise.all([statuses(naming, stranger), statuses(naming, admin)]);
  expect(found).toEqual([all(naming, 404), all(naming, 404)]);
  expect((await running.app.request("GET", "/api/chat/diary", undefined, owner)).text).toBe(before.text);
  // The same requests find something for the owner, so it was not the address that was wrong.
  const reading = naming.filter(({ method }) => method === "GET");
  for (const status of Object.values(await statuses(reading, owner))) expect([200, 204]).toContain(status);
});

/** Where a person finds something of the owner's, among all that can be read. */
async function sightings(options: RequestOptions) {
  const seen: string[] = [];
  for (const route of routes.filter(({ method }) => method === "GET")) {
    if (OWNERS_WORDS.test((await aim(route, options)).text)) seen.push(route.path);
  }
  return seen;
}

test("what the owner sees of their own, no route shows a stranger or the administrator", async () => {
  expect(await sightings(owner)).toEqual(
    expect.arrayContaining([
      ...["/api/chat/{id}", "/api/chats", "/api/chats/{id}/export", "/api/export"],
      ...["/api/search", "/api/files/{id}", "/api/keys", "/api/chat/{id}/runs/{runId}/calls/{callId}"],
    ]),
  );
  expect([await sightings(stranger), await sightings(admin)]).toEqual([[], []]);
});

test("the WebSocket has the same checks, for as long as it is open", async () => {
  await expect(once(new WebSocket(`${running.app.url}/api/live`), "open")).rejects.toThrow(/401/);
  const { id, key } = (await running.app.request("POST", "/api/keys", { name: "Socket" }, stranger)).json;
  const socket = new WebSocket(`${running.app.url}/api/live`, { headers: { authorization: `Bearer ${key}` } });
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  const statusOf = async (type: string) => {
    socket.send(JSON.stringify({ type, requestId: crypto.randomUUID(), ...chatBody("diary") }));
    return JSON.parse(String((await once(socket, "message"))[0])).status;
  };
  expect([await statusOf("send"), await statusOf("resume")]).toEqual([404, 404]);
  await running.app.request("DELETE", `/api/keys/${id}`, undefined, stranger);
  expect(await statusOf("resume")).toBe(401);
});

test("over the rate limit a user gets 429 and can still stop, and others go on", async () => {
  const hasty = await signUp(running.app, "hasty");
  const script = running.model.script(hang("On and on"));
  const stream = await running.app.fetch("POST", "/api/chat", chatBody(script.tag), hasty);
  const replies = await Promise.all(
    Array.from({ length: REQUESTS_PER_MINUTE }, () => running.app.request("GET", "/api/me", undefined, hasty)),
  );
  const refused = replies.filter(({ status }) => status === 429);
  expect(refused).toHaveLength(1);
  expect(Number(refused[0]!.headers.get("retry-after"))).toBeGreaterThan(0);
  expect((await running.app.request("POST", `/api/chat/${script.tag}/stop`, {}, hasty)).json.reason).toBe("user");
  expect(await stream.text()).toContain('"reason":"user"');
  expect((await running.app.request("GET", "/api/me", undefined, owner)).status).toBe(200);
});
