// The real routes, accounts, agent and database in one process, beside a push service that decrypts what it gets.
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { sql } from "drizzle-orm";
import { afterAll, beforeAll, expect, vi } from "vitest";
import { secretIn } from "../../lib/accounts/credentials.ts";
import { type OpenParts, openParts, routesOf } from "../../lib/compose.ts";
import type { Database } from "../../lib/db/database.ts";
import { pendingPushes } from "../../lib/db/schema/push.ts";
import { admission } from "../../lib/http/admission.ts";
import { handlerOf } from "../../lib/http/handler.ts";
import { sendDue } from "../../lib/push/deliver.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";
import { newDataDir } from "../support/database.ts";
import { type ModelServer, type Script, startModelServer } from "../support/model-server.ts";
import { startPostgres } from "../support/postgres.ts";
import { startPushService } from "../support/push-service.ts";

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 15_000, interval: 20 });

function clientOf(parts: OpenParts, headers: Record<string, string>) {
  const handler = handlerOf({
    routes: routesOf(parts),
    settings: parts.settings,
    admission: admission({
      identify: (request) => parts.accounts.admit(request.headers),
      secretIn: (request) => secretIn(request.headers),
      signInAdvice: "",
      requestsPerMinute: undefined,
    }),
    onError: console.error,
  });
  async function request(method: string, path: string, body?: object) {
    const init = { method, headers, body: JSON.stringify(body) };
    const response = await handler(new Request(`http://localhost${path}`, init));
    const text = await response.text();
    return { status: response.status, headers: response.headers, text };
  }
  async function ok(method: string, path: string, body?: object) {
    const { status, text } = await request(method, path, body);
    expect(status, text).toBeLessThan(300);
    return JSON.parse(text || "null");
  }
  return {
    request,
    ok,
    run: async ({ tag }: Script) => (await ok("POST", "/api/run", { chatId: tag, text: tag })).metadata,
    with: (others: Record<string, string>) => clientOf(parts, others),
    at: (replica: OpenParts) => clientOf(replica, headers),
  };
}

export function usePushes(kind: Database["kind"]) {
  const closing: (() => unknown)[] = [];
  let env: Record<string, string | undefined>;
  const rig = {
    model: undefined as unknown as ModelServer,
    service: undefined as unknown as Awaited<ReturnType<typeof startPushService>>,
    parts: undefined as unknown as OpenParts,
    /** What was reported in the background. */
    errors: [] as string[],
    async replica(more = {}) {
      const observer = { onSettled() {}, onError: (_: string, error: unknown) => rig.errors.push(String(error)) };
      const parts = await openParts({ settings: readSettings({ ...env, ...more }), observer, isServer: true });
      let closed: Promise<void> | undefined;
      const close = () => (closed ??= parts.close());
      closing.unshift(close);
      return { ...parts, close };
    },
    /** Someone new, or with `email` the same person in another browser. */
    async browser(email?: string) {
      const account = { name: "Ada", email: email ?? `${randomUUID()}@example.test`, password: "a long enough phrase" };
      const reply = await clientOf(rig.parts, {}).request(
        "POST",
        `/api/auth/sign-${email ? "in" : "up"}/email`,
        account,
      );
      const client = clientOf(rig.parts, { cookie: reply.headers.getSetCookie()[0]!.split(";")[0]! });
      async function subscribe(choices?: object) {
        const inbox = rig.service.subscribe((await client.ok("GET", "/api/push")).publicKey);
        const { id } = await client.ok("POST", "/api/push", { ...inbox.json, ...choices });
        return Object.assign(inbox, { url: `/api/push/${id}` });
      }
      return { ...client, id: JSON.parse(reply.text).user.id as string, email: account.email, subscribe };
    },
    pending: (count: number) =>
      eventually(async () => expect(await rig.parts.database.orm.$count(pendingPushes)).toBe(count)),
    /** Waits until so many pushes are pending, lets their time pass, and has each of `replicas` send what is due. */
    async send(count: number, replicas = [rig.parts], signal = new AbortController().signal) {
      await rig.pending(count);
      await rig.parts.database.orm.update(pendingPushes).set({ dueAt: sql`now() - interval '1 second'` });
      await Promise.all(replicas.map((replica) => sendDue(replica, signal)));
    },
  };
  beforeAll(async () => {
    [rig.model, rig.service] = await Promise.all([startModelServer(), startPushService()]);
    const postgres = kind === "server" ? await startPostgres() : undefined;
    const dataDir = await newDataDir();
    closing.push(rig.model.close, rig.service.close, async () => {
      await postgres?.close();
      rmSync(dataDir, { recursive: true, force: true });
    });
    env = {
      ...rig.model.env,
      ...rig.service.env,
      SAYWHEN_DATA_DIR: dataDir,
      SAYWHEN_MCP_CONFIG: "/nonexistent/mcp.json",
      SAYWHEN_AUTH: "on",
      SAYWHEN_SIGNUP: "open",
      SAYWHEN_MAX_SIGN_INS_PER_MINUTE: "1000",
      DATABASE_URL: await postgres?.newDatabase(),
    };
    rig.parts = await rig.replica();
    // The first account cannot be suspended or removed.
    await rig.browser();
  });
  afterAll(async () => {
    for (const close of closing) await close();
  });
  return rig;
}
