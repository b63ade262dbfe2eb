// The real routes, accounts and meter on a loopback port, for the `openai` package to talk to.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import OpenAI from "openai";
import { afterAll, beforeAll, expect } from "vitest";
import { secretIn } from "../../lib/accounts/credentials.ts";
import { openParts, routesOf } from "../../lib/compose.ts";
import { admission } from "../../lib/http/admission.ts";
import { handlerOf } from "../../lib/http/handler.ts";
import { serveWith } from "../../lib/server/node-adapter.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";
import { newDataDir } from "../support/database.ts";
import { listenOnLoopback, type ModelServer, startModelServer } from "../support/model-server.ts";

export function useGateway() {
  let origin: string;
  let adminKey: string;
  let parts: Awaited<ReturnType<typeof openParts>>;
  let closeServer: () => unknown;
  const errors: unknown[] = [];

  async function request(method: string, path: string, body?: object, key = adminKey) {
    const headers = { authorization: `Bearer ${key}` };
    const response = await fetch(origin + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    expect(response.ok, text).toBe(true);
    return JSON.parse(text || "null");
  }

  async function signUp(name: string) {
    const post = (path: string, body: object, cookie = "") =>
      fetch(origin + path, {
        method: "POST",
        headers: { origin, cookie, "content-type": "application/json" },
        body: JSON.stringify(body),
      });
    const account = { name, email: `${name}@example.test`, password: "a long enough phrase" };
    const signedUp = await post("/api/auth/sign-up/email", account);
    const cookie = signedUp.headers.getSetCookie().map((line) => line.split(";")[0]);
    const { key } = await (await post("/api/keys", { name }, cookie.join("; "))).json();
    return { id: (await signedUp.json()).user.id, key, client: clientWith(key) };
  }

  const clientWith = (apiKey: string) => new OpenAI({ baseURL: `${origin}/v1`, apiKey, maxRetries: 0 });
  const gateway = { model: {} as ModelServer, client: {} as OpenAI, request, signUp, clientWith };

  beforeAll(async () => {
    gateway.model = await startModelServer({ models: [{ id: "main" }, { id: "maker/small" }] });
    const dataDir = await newDataDir();
    const noServers = join(dataDir, "no-servers.json");
    await writeFile(noServers, '{ "mcpServers": {} }');
    const settings = readSettings({
      ...gateway.model.env,
      SAYWHEN_DATA_DIR: dataDir,
      SAYWHEN_MCP_CONFIG: noServers,
      SAYWHEN_AUTH: "on",
      SAYWHEN_SIGNUP: "open",
    });
    parts = await openParts({ settings, observer: { onSettled() {}, onError: (_, error) => errors.push(error) } });
    const admitting = admission({
      identify: ({ headers }) => parts.accounts.identify(headers),
      secretIn: ({ headers }) => secretIn(headers),
      signInAdvice: "Send a key.",
      requestsPerMinute: undefined,
    });
    const onError = (error: unknown) => errors.push(error);
    const handler = handlerOf({ routes: routesOf(parts), settings, admission: admitting, onError });
    const server = await listenOnLoopback((incoming, outgoing) => serveWith(handler, incoming, outgoing));
    origin = server.origin;
    closeServer = server.close;
    ({ key: adminKey, client: gateway.client } = await signUp("admin"));
  });
  afterAll(async () => {
    await closeServer();
    await Promise.all([parts.close(), gateway.model.close()]);
    expect(errors).toEqual([]);
  });
  return gateway;
}
