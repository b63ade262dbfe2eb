import { folderHasRoom } from "./disk-room.ts";
import { type Driver, type Query, quoted } from "./driver.ts";
import { keepConnected } from "./embedded-connection.ts";
import { databaseFolder, makeDataDir } from "./embedded-folder.ts";
import type { EmbeddedQuery } from "./embedded-messages.ts";
import { lockFolder } from "./folder-lock.ts";

/** PGlite has no background processes, so nothing else frees the space of dropped deltas or gathers statistics. */
const UPKEEP_MS = 10_000;
/** Upkeep holds every stream up, so it waits for a lull, though not for ever. */
const LULL_MS = 200;
const MOST_POSTPONEMENTS = 5;
const ROWS_BEFORE_UPKEEP = 2000;
/** Statistics of `deltas` take longer to gather than they hold, and no plan depends on them. */
const NEEDS_UPKEEP = `select relname, wants_statistics
  from pg_stat_user_tables, lateral (select relname <> 'deltas' as wants_statistics) kind
  where schemaname = current_schema()
    and n_dead_tup + n_mod_since_analyze * wants_statistics::int > ${ROWS_BEFORE_UPKEEP} + n_live_tup / 5`;

export async function openEmbeddedDriver(dataDir: string, schema?: string): Promise<Driver> {
  await makeDataDir(dataDir);
  const unlock = await lockFolder(dataDir);
  const keeper = await databaseFolder(dataDir)
    .then((folder) => keepConnected({ folder, schema }))
    .catch(async (error: unknown) => {
      await unlock();
      throw error;
    });

  // There is one connection, so a transaction has it to itself until it ends.
  let turn: Promise<unknown> = Promise.resolve();
  const exclusively = <T>(work: () => Promise<T>): Promise<T> => {
    const result = turn.then(work);
    turn = result.catch(() => {});
    return result;
  };
  let lastAsked = 0;
  const inTurn = (query: EmbeddedQuery): Promise<unknown[]> => {
    lastAsked = performance.now();
    return turn.then(async () => (await keeper.connection()).send(query));
  };
  const query: Query = (statement, parameters, shape) => inTurn({ statement, parameters, shape });

  let postponements = 0;
  const upkeep = async (): Promise<void> => {
    if (performance.now() - lastAsked < LULL_MS && postponements++ < MOST_POSTPONEMENTS) return;
    postponements = 0;
    for (const [table, wantsStatistics] of (await query(NEEDS_UPKEEP, [], "arrays")) as [string, boolean][]) {
      await query(`vacuum (analyze ${wantsStatistics}) ${quoted(table)}`, [], "arrays");
    }
  };
  const timer = setInterval(() => upkeep().catch(() => {}), UPKEEP_MS).unref();

  return {
    kind: "embedded",
    schema,
    hasRoom: (bytes) => folderHasRoom(dataDir, bytes),
    query,
    prepared: <Row>(statement: string, parameters: unknown[]) =>
      inTurn({ statement, parameters, shape: "prepared" }) as Promise<Row[]>,
    preparedIfRoom: <Row>(statement: string, parameters: unknown[], roomFor: number) =>
      inTurn({ statement, parameters, shape: "prepared", roomFor }) as Promise<Row[]>,
    transaction: (work) =>
      exclusively(async () => {
        // Held for all of it: after a crash, a new worker would commit the remaining statements one by one.
        const { send } = await keeper.connection();
        const direct: Query = (statement, parameters, shape) => send({ statement, parameters, shape });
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
      await exclusively(keeper.close);
      await unlock();
    },
  };
}
