import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import type { Environment } from "../lib/settings/variables.ts";
import { type App, startApp } from "../tests/support/app.ts";
import type { ModelServer } from "../tests/support/model-server.ts";
import { startPostgres } from "../tests/support/postgres.ts";

/** A chat route to measure. `pids` has its server first, then its database's. */
export type Subject = { url: string; model: ModelServer; pids: [number, ...number[]]; close(): Promise<void> };
export type Saywhen = Subject & { app: App; databaseUrl?: string };

export async function startPlainRoute(model: ModelServer, env: Environment = model.env): Promise<Subject> {
  const child = fork(fileURLToPath(new URL("plain-route.mjs", import.meta.url)), {
    env: env as NodeJS.ProcessEnv,
    execArgv: [],
  });
  const [port] = await once(child, "message");
  return { url: `http://127.0.0.1:${port}/`, model, pids: [child.pid as number], close: async () => void child.kill() };
}

export async function startSaywhen(
  model: ModelServer,
  onPostgres: boolean,
  env: Environment = model.env,
): Promise<Saywhen> {
  const postgres = onPostgres ? await startPostgres({ durable: true }) : undefined;
  const databaseUrl = await postgres?.newDatabase();
  const app = await startApp({ ...env, DATABASE_URL: databaseUrl });
  return {
    app,
    databaseUrl,
    model,
    url: `${app.url}/api/chat`,
    pids: [app.pid as number, ...(postgres ? [postgres.pid()] : [])],
    async close() {
      await app.close();
      await postgres?.close();
    },
  };
}
