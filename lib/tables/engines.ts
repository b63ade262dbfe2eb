// Runs a job in a process of its own. A process that ended well serves later jobs, and remembers the files that it read.
import { randomUUID } from "node:crypto";
import { Refusal } from "../protocol/errors.ts";
import { tableFormatOf } from "../protocol/tables.ts";
import { OverLimit, runInTurn } from "../workers/pool.ts";
import type { Claim } from "../workers/turns.ts";
import { type Job, type Jobs, LIMITS } from "./engine/jobs.ts";
import { type Content, type EngineProcess, startEngineProcess } from "./engine-process.ts";

/** `id` stands for these very bytes. With it, `content` is asked for only if the file has not been read lately. */
export type TableFile = { id?: string; name: string; content(): Content | Promise<Content> };

const MOST_IDLE = 2;
const IDLE_MS = 5 * 60_000;
/** A process takes no job after this age or these bytes, so that the copy of a deleted file is soon gone too. */
const OLD = { ms: 15 * 60_000, bytes: 512 * 2 ** 20 };

const idle = new Map<EngineProcess, NodeJS.Timeout>();

function wake(engine: EngineProcess): EngineProcess {
  clearTimeout(idle.get(engine));
  idle.delete(engine);
  return engine;
}

function take(keys: string[]): EngineProcess | Promise<EngineProcess> {
  const known = ({ files }: EngineProcess): number => keys.filter((key) => files.has(key)).length;
  const [best] = [...idle.keys()].filter((engine) => engine.isAlive()).sort((a, b) => known(b) - known(a));
  return best ? wake(best) : startEngineProcess();
}

function putBack(engine: EngineProcess): void {
  const bytes = [...engine.files.values()].reduce((sum, size) => sum + size, 0);
  const isOld = Date.now() - engine.startedAt > OLD.ms || bytes > OLD.bytes;
  if (isOld || !engine.isAlive()) return void engine.end();
  idle.set(engine, setTimeout(() => wake(engine).end(), IDLE_MS).unref());
  const [longestIdle] = idle.keys();
  if (longestIdle && idle.size > MOST_IDLE) void wake(longestIdle).end();
}

export async function endIdleEngines(): Promise<void> {
  await Promise.all([...idle.keys()].map((engine) => wake(engine).end()));
}

/** Waits for its turn in the pool. Throws a `Refusal` for a file or a query that is at fault, or that passes a limit. */
export async function runJob<Kind extends keyof Jobs>(
  kind: Kind,
  files: TableFile[],
  input: Jobs[Kind]["input"],
  claim: Claim,
  seconds = LIMITS.seconds,
): Promise<Jobs[Kind]["output"]> {
  const keyed = files.map(({ id = randomUUID(), name, content }) => {
    const format = tableFormatOf(name);
    if (format) return { key: `${encodeURIComponent(id)}-${format}`, name, format, content };
    throw new Refusal("malformed", `“${name}” is not a table. CSV, TSV, JSON and Parquet files and workbooks are.`);
  });
  const sources = keyed.map(({ content: _, ...source }) => source);
  const reply = await runInTurn({ ...claim, seconds }, async (signal) => {
    const engine = await take(keyed.map(({ key }) => key));
    try {
      for (const { key, content } of keyed) if (!engine.files.has(key)) await engine.give(key, await content(), signal);
      const answer = await engine.ask({ kind, sources, ...input } as Job, signal);
      putBack(engine);
      return answer;
    } catch (error) {
      void engine.end();
      throw error;
    }
  }).catch((error: unknown) => {
    if (!(error instanceof OverLimit)) throw error;
    return { error: `${kind === "query" ? "The query" : `Reading “${files[0]?.name}”`} was ended after ${seconds} s.` };
  });
  if ("error" in reply) throw new Refusal("malformed", reply.error);
  return reply.output as Jobs[Kind]["output"];
}
