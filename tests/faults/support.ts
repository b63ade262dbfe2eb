import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import type { ChatMessage } from "../../lib/protocol/messages.ts";
import type { Environment } from "../../lib/settings/variables.ts";
import { type App, startApp } from "../support/app.ts";
import { type LabOptions, openMcpLab } from "../support/mcp-lab.ts";
import { type ModelServer, type Script, startModelServer } from "../support/model-server.ts";
import { startProgram } from "../support/other-programs.ts";
import { hasPostgres, type PostgresServer, startPostgres } from "../support/postgres.ts";
import { endingOf, saying, View } from "../support/view.ts";

/** Closes it when the test is over. */
export async function forTest<T extends { close(): unknown }>(opening: T | Promise<T>) {
  const opened = await opening;
  onTestFinished(async () => void (await opened.close()));
  return opened;
}

/** A model server and PostgreSQL for a whole file. Each test starts the apps that it is going to harm. */
export function useServers({ withPostgres = hasPostgres } = {}) {
  const servers = {
    model: undefined as unknown as ModelServer,
    postgres: undefined as unknown as PostgresServer,
    app: (env: Environment = {}) => forTest(startApp({ ...servers.model.env, ...env })),
    replicas: (env: Environment) => Promise.all([servers.app(env), servers.app(env)]),
  };
  beforeAll(async () => {
    servers.model = await startModelServer();
    if (withPostgres) servers.postgres = await startPostgres();
  });
  afterAll(() => Promise.all([servers.model.close(), servers.postgres?.close()]));
  return servers;
}

export const newLab = (options?: LabOptions) => forTest(openMcpLab(options));

export function send({ url }: { url: string }, { tag }: Script, headers?: Record<string, string>) {
  const view = new View(`${url}/api/chat`, saying(tag, tag), headers);
  onTestFinished(() => view.leave());
  return view;
}

export const sees = (view: View, text: string) => expect.poll(() => view.text).toContain(text);

export async function lastAnswer(app: App, { tag }: Script): Promise<ChatMessage | undefined> {
  return (await app.request("GET", `/api/chat/${tag}`)).json.messages?.at(-1);
}

export async function storedAs(app: App, script: Script, ending: string) {
  await expect.poll(async () => endingOf((await lastAnswer(app, script))?.metadata)).toBe(ending);
  return (await lastAnswer(app, script))!;
}

/** The chat takes one more message. Gives the request that the model got for it. */
export async function goesOn(app: App, script: Script) {
  const reply = await app.request("POST", "/api/run", { chatId: script.tag, text: "One more." });
  expect([endingOf(reply.json.metadata), script.faults], reply.text).toEqual(["completed", []]);
  return script.requests.at(-1)!;
}

export const health = async (app: App) => (await app.request("GET", "/api/health")).status;

/** The address of the same database through PgBouncer, in transaction mode. */
export async function behindPooler(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const pooler = startProgram("pgbouncer", (folder, port) => {
    const settings = `[databases]
* = host=127.0.0.1 port=${url.port} user=${url.username}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
`;
    writeFileSync(join(folder, "pgbouncer.ini"), settings);
    return ["pgbouncer.ini"];
  });
  url.port = String((await forTest(pooler)).port);
  return url.href;
}
