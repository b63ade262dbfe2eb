import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { workerFile } from "../settings/package-root.ts";
import type { Driver, Query } from "./driver.ts";
import type { EmbeddedQuery, EmbeddedReply, EmbeddedRequest } from "./embedded-messages.ts";
import { lockFolder } from "./folder-lock.ts";

type Connection = { send(request: EmbeddedRequest): Promise<unknown[]>; end(): Promise<void> };

/** PGlite has no background processes, so nothing else frees the space of dropped deltas or gathers statistics. */
const UPKEEP_MS = 60_000;
const ROWS_BEFORE_UPKEEP = 2000;
const NEEDS_UPKEEP = `select relname from pg_stat_user_tables
  where n_dead_tup + n_mod_since_analyze > ${ROWS_BEFORE_UPKEEP} + n_live_tup / 5`;

async function connect(folder: string): Promise<Connection> {
  // A worker inherits flags such as `--input-type`, which would stop it from starting.
  const worker = new Worker(workerFile("embedded"), { workerData: folder, execArgv: [] });
  const waiting: ((reply: EmbeddedReply) => void)[] = [];
  let gone: EmbeddedReply | undefined;
  const fail = (message: string): void => {
    gone ??= { error: { message, code: "CONNECTION_ENDED" } };
    for (const answer of waiting.splice(0)) answer(gone);
  };
  worker.on("message", (reply: EmbeddedReply) => waiting.shift()?.(reply));
  worker.on("error", (error) => fail(`The embedded database failed: ${error.message}`));
  worker.on("exit", () => fail("The embedded database is closed."));

  const nextReply = async (): Promise<unknown[]> => {
    const reply = gone ?? (await new Promise<EmbeddedReply>((resolve) => waiting.push(resolve)));
    if ("error" in reply) throw Object.assign(new Error(reply.error.message), { code: reply.error.code });
    return reply.rows;
  };
  const end = async (): Promise<void> => void (await worker.terminate());
  await nextReply().catch(async (error: Error) => {
    await end();
    throw new Error(`The embedded database in ${folder} cannot be opened: ${error.message}`);
  });
  return {
    end,
    async send(request) {
      worker.postMessage(request);
      return nextReply();
    },
  };
}

export async function openEmbeddedDriver(dataDir: string): Promise<Driver> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const unlock = await lockFolder(dataDir);
  const { send, end } = await connect(join(dataDir, "database")).catch(async (error: unknown) => {
    await unlock();
    throw error;
  });
  const direct: Query = (statement, parameters, shape) => send({ statement, parameters, shape });

  // There is one connection, so a transaction has it to itself until it ends.
  let turn: Promise<unknown> = Promise.resolve();
  const exclusively = <T>(work: () => Promise<T>): Promise<T> => {
    const result = turn.then(work);
    turn = result.catch(() => {});
    return result;
  };
  const inTurn = (query: EmbeddedQuery): Promise<unknown[]> => turn.then(() => send(query));
  const query: Query = (statement, parameters, shape) => inTurn({ statement, parameters, shape });

  const upkeep = async (): Promise<void> => {
    for (const [table] of (await query(NEEDS_UPKEEP, [], "arrays")) as [string][]) {
      await query(`vacuum analyze "${table}"`, [], "arrays");
    }
  };
  const timer = setInterval(() => upkeep().catch(() => {}), UPKEEP_MS).unref();

  return {
    kind: "embedded",
    query,
    prepared: <Row>(statement: string, parameters: unknown[]) =>
      inTurn({ statement, parameters, shape: "prepared" }) as Promise<Row[]>,
    transaction: (work) =>
      exclusively(async () => {
        await direct("begin", [], "arrays");
        try {
          const result = await work(direct);
          await direct("commit", [], "arrays");
          return result;
        } catch (error) {
          await direct("rollback", [], "arrays");
          throw error;
        }
      }),
    // There is no other replica to wake.
    listen() {},
    notify() {},
    async close() {
      clearInterval(timer);
      await exclusively(() => send("close")).catch(() => {});
      await end();
      await unlock();
    },
  };
}
