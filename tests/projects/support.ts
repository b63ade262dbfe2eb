// The real routes, agent and indexer in this process. Tests share them, and keep apart by each having a person of their own.
import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect } from "vitest";
import { type OpenParts, openParts, routesOf } from "../../lib/compose.ts";
import type { Database } from "../../lib/db/database.ts";
import { admission } from "../../lib/http/admission.ts";
import { type Handler, handlerOf } from "../../lib/http/handler.ts";
import type { FoundPassage } from "../../lib/protocol/projects.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";
import { newDataDir } from "../support/database.ts";
import { type ModelServer, type Step, startModelServer } from "../support/model-server.ts";
import { startPostgres } from "../support/postgres.ts";

export function useProjects(kind: Database["kind"]) {
  let handler: Handler;
  let dataDir: string;
  let model: ModelServer;
  let postgres: Awaited<ReturnType<typeof startPostgres>> | undefined;
  const troubles: unknown[] = [];

  function person(id: string = randomUUID()) {
    async function request(method: string, path: string, body?: object | string) {
      const isRaw = typeof body === "string" || body instanceof Uint8Array;
      const init = { method, headers: { "x-person": id }, body: isRaw ? (body as BodyInit) : JSON.stringify(body) };
      const response = await handler(new Request(`http://localhost/api${path}`, init));
      const text = await response.text();
      const isJson = response.headers.get("content-type")?.startsWith("application/json");
      return { status: response.status, text, json: isJson ? JSON.parse(text) : undefined };
    }
    async function ok(method: string, path: string, body?: object | string) {
      const reply = await request(method, path, body);
      expect(reply.status, reply.text).toBeLessThan(300);
      return reply.json;
    }
    function projectWithId(projectId: string) {
      const path = `/projects/${projectId}`;
      const settled = async (rest: string) => {
        await expect.poll(async () => (await ok("GET", path + rest)).catchingUp).toBe(false);
        return ok("GET", path + rest);
      };
      return {
        id: projectId,
        path,
        add: (name: string, content: string | Uint8Array) =>
          request("POST", `${path}/files?${new URLSearchParams({ name })}`, content),
        files: async () => (await settled("/files")).files,
        search: async (q: string): Promise<FoundPassage[]> =>
          (await settled(`/search?${new URLSearchParams({ q })}`)).passages,
      };
    }
    return {
      id,
      request,
      ok,
      projectWithId,
      async project(files: Record<string, string | Uint8Array> = {}, fields = {}) {
        const project = projectWithId((await ok("POST", "/projects", { name: "Harbour", ...fields })).id);
        for (const [name, content] of Object.entries(files))
          expect((await project.add(name, content)).status).toBe(200);
        return project;
      },
      chat(...steps: Step[]) {
        const script = model.script(...steps);
        const chatId = script.tag;
        return {
          id: chatId,
          script,
          send: (fields = {}) => ok("POST", "/run", { chatId, text: script.tag, ...fields }),
          change: (changes: object) => ok("PATCH", `/chats/${chatId}`, changes),
          read: () => ok("GET", `/chat/${chatId}`),
          last: () => script.requests.at(-1)!,
        };
      },
    };
  }

  const world = { parts: undefined as unknown as OpenParts, person };
  beforeAll(async () => {
    model = await startModelServer();
    postgres = kind === "server" ? await startPostgres() : undefined;
    dataDir = await newDataDir();
    const mcpConfig = join(dataDir, "mcp.json");
    writeFileSync(mcpConfig, '{ "mcpServers": {} }');
    const settings = readSettings({
      ...model.env,
      DATABASE_URL: await postgres?.newDatabase(),
      SAYWHEN_DATA_DIR: dataDir,
      SAYWHEN_MCP_CONFIG: mcpConfig,
    });
    const onError = (...trouble: unknown[]) => void troubles.push(trouble);
    world.parts = await openParts({ settings, observer: { onSettled() {}, onError } });
    const byHeader = admission({
      identify: async ({ headers }) => ({ id: headers.get("x-person")!, name: "", admin: false }),
      secretIn: () => undefined,
      signInAdvice: "",
      requestsPerMinute: undefined,
    });
    handler = handlerOf({ routes: routesOf(world.parts), settings, admission: byHeader, onError });
  });
  afterAll(async () => {
    await Promise.all([world.parts.close(), model.close()]);
    await postgres?.close();
    rmSync(dataDir, { recursive: true });
    expect(troubles).toEqual([]);
  });
  return world;
}
