// The built app as a process of its own, for tests, the benchmark and chaos runs. `npm run build` comes first.
//
//   const app = await startApp({ ...modelServer.env, SAYWHEN_AUTH: "on" });
//   await app.request("POST", "/api/run", { text: "Hello" });
//   await app.crash();
//   await app.start(); // the same port and data
//   await app.close();
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../lib/settings/package-root.ts";
import { type Environment, VARIABLES } from "../../lib/settings/variables.ts";
import { newDataDir } from "./database.ts";
import { reservePort } from "./ports.ts";

export const SAYWHEN = join(packageRoot, "bin", "saywhen.mjs");

/** Those of vitest.config.ts. The benchmark has none. */
const WASM_FLAGS = process.execArgv.filter((flag) => flag.startsWith("--wasm-"));

/** The process's variables without any of Saywhen's, so that a developer's own model and data stay out of reach. */
export function cleanEnvironment(): Environment {
  const isOurs = (name: string) => name in VARIABLES || /^(OTEL_|npm_)|_proxy$/i.test(name);
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOurs(name)));
}

export type RequestOptions = { headers?: Record<string, string>; signal?: AbortSignal };

export class App {
  /** Known after the first start. */
  url = "";
  /** All that it has printed, over all its starts. */
  output = "";
  /** What the next start is given. */
  readonly env: Environment;
  private readonly ownFolder: string;
  private readonly program: string;
  private child: ChildProcess | undefined;
  private exit: Promise<number | null> = Promise.resolve(null);

  constructor(env: Environment, ownFolder: string, program: string) {
    this.env = { ...cleanEnvironment(), SAYWHEN_DATA_DIR: ownFolder, ...env };
    this.ownFolder = ownFolder;
    this.program = program;
  }

  get pid() {
    return this.child?.pid;
  }

  /** Resolves when it serves, and rejects with its output if it exits first. */
  async start() {
    this.env.PORT ??= String(await reservePort());
    // In a folder of its own, which has no .env file.
    const child = spawn(process.execPath, [...WASM_FLAGS, this.program], {
      cwd: this.ownFolder,
      env: this.env as NodeJS.ProcessEnv,
    });
    this.child = child;
    this.exit = once(child, "exit").then(([code]) => code);
    const from = this.output.length;
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", this.record);
    this.url = await new Promise((resolve, reject) => {
      const look = () => {
        const url = /ready at (\S+) /.exec(this.output.slice(from))?.[1];
        if (!url) return;
        child.stdout.off("data", look);
        resolve(url);
      };
      child.stdout.on("data", look);
      child.on("close", (code) => reject(new Error(`The app exited with ${code}:\n${this.output.slice(from)}`)));
    });
    return this;
  }

  private readonly record = (text: string) => {
    this.output += text;
  };

  /** The lines of its log. */
  log(): Record<string, unknown>[] {
    return (this.output.match(/^\{.*\}(?=\n)/gm) ?? []).map((line) => JSON.parse(line));
  }

  /** An object is sent as JSON, and a string as it is. */
  fetch(method: string, path: string, body?: object | string, { headers, signal }: RequestOptions = {}) {
    return fetch(this.url + path, {
      method,
      signal,
      redirect: "manual",
      headers: { ...(body !== undefined && { "content-type": "application/json" }), ...headers },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
  }

  /** As `fetch`, with the whole reply read. */
  async request(...request: Parameters<App["fetch"]>) {
    const response = await this.fetch(...request);
    const { status, headers } = response;
    const text = await response.text();
    return { status, headers, text, json: text && headers.get("content-type")?.includes("json") && JSON.parse(text) };
  }

  /** SIGTERM. Resolves to the exit code. */
  shutDown() {
    this.child?.kill("SIGTERM");
    return this.exit;
  }

  /** `kill -9`. */
  async crash() {
    this.child?.kill("SIGKILL");
    await this.exit;
  }

  freeze() {
    this.child?.kill("SIGSTOP");
  }

  thaw() {
    this.child?.kill("SIGCONT");
  }

  /** Ends it, and removes the data folder that was made for it. */
  async close() {
    this.thaw();
    await this.shutDown();
    rmSync(this.ownFolder, { recursive: true, force: true });
  }
}

/** On a free port, with a new embedded database unless `env` names another. `program` may be an installed copy. */
export async function startApp(env: Environment = {}, program = SAYWHEN) {
  if (!existsSync(join(packageRoot, "dist", "cli.js"))) throw new Error("This needs the built app: npm run build");
  const app = new App(env, await newDataDir(), program);
  return app.start().catch(async (error) => {
    await app.close();
    throw error;
  });
}
