// The real routes, agent, meter and database in one process, with a client for each person.
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { afterAll, beforeAll, expect } from "vitest";
import { type OpenParts, openParts, routesOf } from "../../lib/compose.ts";
import type { Database } from "../../lib/db/database.ts";
import { users } from "../../lib/db/schema/accounts.ts";
import { admission } from "../../lib/http/admission.ts";
import { handlerOf } from "../../lib/http/handler.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";
import { newDataDir } from "../support/database.ts";
import { type ModelServer, type Script, type Step, startModelServer } from "../support/model-server.ts";
import { startPostgres } from "../support/postgres.ts";

/** A dollar for a thousand tokens of output, and nothing for input. */
export const BY_OUTPUT = { input: 0, output: 1000 };

/** An answer, or a call that runs without asking, with the provider's counts. */
export const using =
  (usage: object, ...calls: [tool: string, input: object][]): Step =>
  (request) => {
    if (calls.length === 0) request.text("Done.");
    calls.forEach(([name, input], index) => {
      const call = { index, id: `call_${index}`, function: { name, arguments: JSON.stringify(input) } };
      request.delta({ tool_calls: [call] });
    });
    request.finish(calls.length > 0 ? "tool_calls" : "stop", { prompt_tokens: 10, completion_tokens: 0, ...usage });
  };

function clientOf(parts: OpenParts, id: string, admin = false) {
  const handler = handlerOf({
    routes: routesOf(parts),
    settings: parts.settings,
    admission: admission({
      identify: async () => ({ id, name: id, admin }),
      secretIn: () => undefined,
      signInAdvice: "",
      requestsPerMinute: undefined,
    }),
    onError: console.error,
  });
  async function request(method: string, path: string, body?: object) {
    const response = await handler(new Request(`http://localhost${path}`, { method, body: JSON.stringify(body) }));
    const text = await response.text();
    return {
      status: response.status,
      text,
      json: /^application\/json/.test(response.headers.get("content-type") ?? "") ? JSON.parse(text) : undefined,
    };
  }
  async function ok(method: string, path: string, body?: object) {
    const reply = await request(method, path, body);
    expect(reply.status, reply.text).toBeLessThan(300);
    return reply.json;
  }
  const message = ({ tag }: Script, options?: object) => ({ chatId: tag, text: tag, ...options });
  return {
    id,
    request,
    ok,
    try: (script: Script, options?: object) => request("POST", "/api/run", message(script, options)),
    run: async (script: Script, options?: object) => (await ok("POST", "/api/run", message(script, options))).metadata,
    spent: async () => (await ok("GET", "/api/usage")).total,
    at: (replica: OpenParts) => clientOf(replica, id, admin),
  };
}

export function useTeam(kind: Database["kind"]) {
  const closing: (() => unknown)[] = [];
  let env: Record<string, string | undefined>;
  const team = {
    model: undefined as unknown as ModelServer,
    parts: undefined as unknown as OpenParts,
    admin: undefined as unknown as ReturnType<typeof clientOf>,
    async replica() {
      const parts = await openParts({ settings: readSettings(env), observer: { onSettled() {}, onError() {} } });
      closing.unshift(parts.close);
      return parts;
    },
    async member(limits?: object, name = "Member") {
      const id = randomUUID();
      await team.parts.database.orm.insert(users).values({ id, name, email: `${id}@example.test` });
      if (limits) await team.limit({ id }, limits);
      return clientOf(team.parts, id);
    },
    limit: ({ id }: { id: string }, limits: object) => team.admin.ok("PATCH", `/api/users/${id}`, limits),
    price: (model: string, price: object) => team.admin.ok("PUT", "/api/prices", { model, ...price }),
  };
  beforeAll(async () => {
    team.model = await startModelServer();
    const postgres = kind === "server" ? await startPostgres() : undefined;
    const dataDir = await newDataDir();
    closing.push(team.model.close, async () => {
      await postgres?.close();
      rmSync(dataDir, { recursive: true, force: true });
    });
    const own = { SAYWHEN_DATA_DIR: dataDir, SAYWHEN_MCP_CONFIG: "/nonexistent/mcp.json" };
    env = { ...team.model.env, ...own, DATABASE_URL: await postgres?.newDatabase() };
    team.parts = await team.replica();
    team.admin = clientOf(team.parts, "local", true);
    await team.price("main", BY_OUTPUT);
  });
  afterAll(async () => {
    for (const close of closing) await close();
  });
  return team;
}
