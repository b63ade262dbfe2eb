// One process for DuckDB, and the temporary folder that lives exactly as long as it does.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, realpath, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { workerFile } from "../settings/package-root.ts";
import { harmlessEnvironment } from "../tools/processes/environment.ts";
import { type Job, LIMITS, type Reply } from "./engine/jobs.ts";

export type Content = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export type EngineProcess = {
  startedAt: number;
  /** The size of each file that it was given, by key. */
  files: Map<string, number>;
  isAlive(): boolean;
  give(key: string, content: Content, signal: AbortSignal): Promise<void>;
  ask(job: Job, signal: AbortSignal): Promise<Reply>;
  end(): Promise<void>;
};

const PREFIX = "saywhen-tables-";
const ABANDONED_MS = 3_600_000;

const remove = (folder: string): Promise<void> =>
  rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});

/** The server and the process each clear up when the other ends. This is for when both were killed at once. */
export async function removeAbandonedFolders(): Promise<void> {
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const folder = join(tmpdir(), name);
    const found = name.startsWith(PREFIX) && (await stat(folder).catch(() => undefined));
    if (found && Date.now() - found.mtimeMs > ABANDONED_MS) await remove(folder);
  }
}

export async function startEngineProcess(): Promise<EngineProcess> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), PREFIX)));
  const child = fork(workerFile("sql"), [folder], {
    cwd: folder,
    env: { ...harmlessEnvironment(), TZ: "UTC" } as unknown as NodeJS.ProcessEnv,
    execArgv: [`--max-old-space-size=${LIMITS.processMegabytes * 0.75}`],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const ended = new Promise<Reply>((resolve) => {
    child.on("error", ({ message }) => resolve({ error: `The SQL engine failed: ${message}` }));
    child.on("exit", (code) => {
      const memory = `The SQL engine was ended, most likely for needing over ${LIMITS.processMegabytes} MB of memory.`;
      resolve({ error: code === 1 ? "The SQL engine could not run. Is @duckdb/node-api installed whole?" : memory });
    });
  });
  const removed = ended.then(() => remove(folder));
  // While idle it keeps no program from ending. A job's deadline does that for as long as the job runs.
  child.unref();
  child.channel?.unref();
  const files = new Map<string, number>();

  return {
    startedAt: Date.now(),
    files,
    isAlive: () => child.connected,
    async give(key, content, signal) {
      await writeFile(join(folder, key), content, { signal });
      files.set(key, (await stat(join(folder, key))).size);
    },
    ask(job, signal) {
      child.send(job, () => {});
      return Promise.race([once(child, "message", { signal }).then(([reply]) => reply as Reply), ended]);
    },
    end() {
      child.ref();
      child.kill("SIGKILL");
      return removed;
    },
  };
}
