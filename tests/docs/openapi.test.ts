import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../../lib/settings/package-root.ts";
import { appForFile, signUp } from "../server/support.ts";
import { call, say } from "../support/model-server.ts";
import { routes } from "../support/routes.ts";

const running = appForFile(() => ({ SAYWHEN_AUTH: "on" }));

test("the manual lists every route", () => {
  const page = readFileSync(join(packageRoot, "docs/api.md"), "utf8");
  // As "`GET /path`", or with others on that path as "`GET`, `POST /path`".
  const listed = [...page.matchAll(/((?:`[A-Z]+`, )*`[A-Z]+) (\/[^`]+)`/g)].flatMap(([, methods, path]) =>
    methods!.match(/[A-Z]+/g)!.map((method) => `${method} ${path}`),
  );
  expect(routes.map(({ method, path }) => `${method} ${path}`).filter((it) => !listed.includes(it))).toEqual([]);
});

test("every route says what it replies with", () => {
  const vague = routes.filter(
    ({ spec: { replies } }) =>
      !replies ||
      Object.entries(replies).some(([status, it]) => !["204", "303"].includes(status) && !it.schema && !it.mediaType),
  );
  expect(vague.map(({ method, path }) => `${method} ${path}`)).toEqual([]);
});

test("real replies fit their schemas, and have no field that those lack", async () => {
  const { app, model } = running;
  const admin = await signUp(app, "admin");
  const delegate = ["delegate", { task: model.script().tag }] as [string, object];
  const script = model.script(call(["write_file", { name: "a.txt", content: "A" }], delegate), say("Lanterns."));
  // The values of a path's parameters, by what stands before them. Replies fill in those that the server makes.
  const ids: Record<string, string> = { chat: "one", chats: "one", runs: "first", mcp: "notes" };
  const requests: [method: string, path: string, body?: object][] = [
    ["POST", "/api/run", { chatId: "one", runId: "first", text: script.tag }],
    ["POST", "/api/chat/{id}/stop", {}],
    ["POST", "/api/chat/{id}/undo", { runId: "first" }],
    ["PUT", "/api/chats/{id}/files?name=a.txt", { mine: true }],
    ["PUT", "/api/chats/{id}/files?name=b.json", { b: 1 }],
    ["POST", "/api/chats/{id}/share", {}],
    ["POST", "/api/shares/{id}/copy"],
    ["POST", "/api/files?name=b.json", { b: 1 }],
    ["POST", "/api/mcp", { json: JSON.stringify({ notes: { command: "none", disabled: true } }) }],
    ["POST", "/api/schedules", { text: "Plan the day.", cron: "0 9 1 1 *", maxCost: 1 }],
    ["POST", "/api/schedules/{id}/run", {}],
    ["POST", "/api/projects", { name: "Harbour", instructions: "Rhyme.", model: "other" }],
    ["POST", "/api/projects/{id}/files?name=c.json", { lanterns: 1 }],
    ["POST", "/api/memories", { text: "Likes lanterns." }],
    ["POST", "/api/keys", { name: "Laptop" }],
    ["POST", "/api/providers/test", { id: "environment" }],
    ["POST", "/api/providers", { name: "Second", baseUrl: model.env.OPENAI_BASE_URL, apiKey: "key" }],
    ["POST", "/api/users", { name: "Ada", email: "ada@example.test", password: "long enough" }],
    ["POST", "/api/invitations", { email: "bob@example.test" }],
    ["PATCH", "/api/me", { instructions: "Rhyme.", defaultModel: { model: "other" } }],
    ...routes
      .filter(({ method, spec }) => method === "GET" && spec.replies?.[200]?.schema)
      .map(({ path }): [string, string] => ["GET", `${path}?q=lanterns&name=a.txt`]),
  ];
  for (const [method, path, body] of requests) {
    const { spec } = routes.find((route) => route.method === method && route.path === path.split("?")[0])!;
    const reply = await app.request(
      method,
      path.replace(/(\w+)\/\{\w+\}/g, (_, kind) => `${kind}/${ids[kind]}`),
      body,
      admin,
    );
    ids.calls ??= reply.json.metadata.calls[1].id;
    if (path.endsWith("/share")) ids.shares ??= reply.json.id;
    // The table that is read is the chat's own, since a link opens no other.
    if (path.endsWith("/files?name=b.json")) ids.files ??= reply.json.id;
    if (method === "POST" && reply.json.id) ids[path.split(/[/?]/)[2]!] ??= reply.json.id;
    expect(reply.status, `${method} ${path}: ${reply.text}`).toBe(200);
    expect(spec.replies![200]!.schema!.parse(reply.json), `${method} ${path}`).toEqual(reply.json);
  }
});
