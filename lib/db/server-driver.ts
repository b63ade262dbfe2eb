import postgres from "postgres";
import { type Driver, JSON_TYPES, PLANNER_SETTINGS, type Query, TIME_TYPES } from "./driver.ts";

type Parameters = postgres.ParameterOrJSON<never>[];

const unchanged = (value: unknown): unknown => value;

function queryOn(sql: Pick<postgres.Sql, "unsafe">): Query {
  return (statement, parameters, shape) => {
    const query = sql.unsafe(statement, parameters as Parameters, { prepare: false });
    return shape === "arrays" ? query.values() : query;
  };
}

function connect(url: string, settings: Record<string, string> = {}): postgres.Sql {
  const sql = postgres(url, {
    max: 10,
    // A query that waits for a lock must not hold up a run's write behind it.
    max_pipeline: 1,
    idle_timeout: 60,
    connect_timeout: 4,
    backoff: () => 0.25,
    query_timeout: 300,
    cancel_timeout: 2,
    fetch_types: true,
    onnotice: () => {},
    connection: { application_name: "saywhen", ...settings },
  } as postgres.Options<Record<string, never>>);
  for (const type of TIME_TYPES) sql.options.parsers[type] = unchanged;
  for (const type of JSON_TYPES) sql.options.serializers[type] = unchanged;
  return sql;
}

/** A pooler introduces itself with a process id of its own, not that of the server's process behind it. */
async function isBehindPooler(url: string): Promise<boolean> {
  const sql = connect(url);
  try {
    const result = await sql.unsafe("select pg_backend_pid() as pid");
    return result[0]?.pid !== result.state.pid;
  } finally {
    await sql.end({ timeout: 0 });
  }
}

export async function openServerDriver(url: string, leaseSeconds: number): Promise<Driver> {
  const pooled = await isBehindPooler(url);
  // A pooler refuses settings that it does not know, and behind one no plan is kept.
  const sql = connect(url, pooled ? {} : PLANNER_SETTINGS);

  // All runs wait for the one statement that writes deltas or renews leases, and after a failover its connection
  // may never answer. Cancelling makes the driver close such a connection.
  async function prepared<Row>(statement: string, parameters: unknown[]): Promise<Row[]> {
    // In transaction mode a named statement may be on another connection than the next query.
    const query = sql.unsafe(statement, parameters as Parameters, { prepare: !pooled }).values();
    const timer = setTimeout(() => query.cancel().catch(() => {}), Math.max(leaseSeconds, 3) * 1000);
    try {
      return (await query) as unknown[] as Row[];
    } finally {
      clearTimeout(timer);
    }
  }

  return {
    kind: "server",
    query: queryOn(sql),
    prepared,
    transaction: <T>(work: (query: Query) => Promise<T>) =>
      sql
        .begin(async (tx) => {
          // A process that is frozen inside a transaction would otherwise keep its locks.
          await tx.unsafe(
            `set local idle_in_transaction_session_timeout = ${Math.ceil(Math.max(leaseSeconds, 10) * 1000)}`,
          );
          return { result: await work(queryOn(tx)) };
        })
        .then(({ result }) => result),
    // Both are only wake-ups: whoever listens also polls. The driver listens again after a lost connection.
    listen: (channel, onWake) => void sql.listen(channel, onWake).catch(() => {}),
    notify: (channel, payload) => void sql.unsafe("select pg_notify($1, $2)", [channel, payload]).catch(() => {}),
    close: () => sql.end({ timeout: 1 }),
  };
}
