import { createHash } from "node:crypto";
import postgres from "postgres";
import { serverRoomProbe } from "./disk-room.ts";
import { type Driver, JSON_TYPES, PLANNER_SETTINGS, type Query, quoted, TIME_TYPES } from "./driver.ts";
import { readServerAddress } from "./server-address.ts";

type Parameters = postgres.ParameterOrJSON<never>[];
type Session = Pick<postgres.Sql, "unsafe">;

/** The first with `gen_random_uuid` built in. */
const OLDEST_VERSION = 13;
const LISTEN_AGAIN_MS = 1000;

const unchanged = (value: unknown): unknown => value;

function queryOn(session: Session): Query {
  return (statement, parameters, shape) => {
    const query = session.unsafe(statement, parameters as Parameters, { prepare: false });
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

// A schema named after the role comes first in the search path, also if it was made after Saywhen's tables were.
const FACTS = `
  select pg_backend_pid() as pid, current_setting('server_version_num')::int / 10000 as version,
    array(select lower(name) from pg_settings) as "settingNames", current_schema() as "defaultSchema",
    (select schemaname::text from pg_tables
      where tablename = 'deltas' and schemaname = any(current_schemas(false)) and not exists (
        select from pg_tables where tablename = 'deltas' and schemaname = current_schema()
      ) limit 1) as "shadowedSchema"`;

type Facts = {
  version: number;
  settingNames: string[];
  defaultSchema: string | null;
  shadowedSchema: string | null;
  hasPooler: boolean;
};

async function askServer(url: string): Promise<Facts> {
  const sql = connect(url);
  try {
    const result = await sql.unsafe<[Facts & { pid: number }]>(FACTS);
    // A pooler introduces itself with a process id of its own, not that of the server's process behind it.
    return { ...result[0], hasPooler: result[0].pid !== result.state.pid };
  } finally {
    await sql.end({ timeout: 0 });
  }
}

export function requireVersion(version: number): void {
  if (version < OLDEST_VERSION)
    throw new Error(`it is version ${version}, and Saywhen needs ${OLDEST_VERSION} or later.`);
}

/** Those of an address's parameters that the server takes. It would refuse to connect with any other. */
function settingsAmong(extras: Record<string, string>, isTaken: (name: string) => boolean): Record<string, string> {
  const ignored = Object.keys(extras).filter((name) => !isTaken(name));
  if (ignored.length > 0) process.emitWarning(`Saywhen ignores ${ignored.join(", ")} in the database's address.`);
  return Object.fromEntries(Object.entries(extras).filter(([name]) => isTaken(name)));
}

export async function openServerDriver(address: string, leaseSeconds: number, givenSchema?: string): Promise<Driver> {
  const { url, extras, saysPooled, schema: schemaInAddress } = readServerAddress(address);
  const { version, settingNames, defaultSchema, shadowedSchema, hasPooler } = await askServer(url);
  requireVersion(version);
  const pooled = saysPooled || hasPooler;
  const schema = givenSchema ?? schemaInAddress ?? shadowedSchema ?? undefined;
  // A pooler refuses settings that it does not know, and behind one no plan is kept. A dot marks an extension's.
  const asked = settingsAmong(
    extras,
    (name) => !pooled && (name.includes(".") || settingNames.includes(name.toLowerCase())),
  );
  const sql = connect(
    url,
    pooled ? {} : { ...PLANNER_SETTINGS, ...asked, ...(schema && { search_path: quoted(schema) }) },
  );

  // Behind a pooler each transaction may get another connection, which the host's own queries use too.
  const setsPathEachTime = pooled && schema !== undefined && schema !== defaultSchema;
  const transactionSettings = [
    // A process that is frozen inside a transaction would otherwise keep its locks.
    `set local idle_in_transaction_session_timeout = ${Math.ceil(Math.max(leaseSeconds, 10) * 1000)}`,
    ...(setsPathEachTime ? [`set local search_path = ${quoted(schema)}`] : []),
  ].join("; ");

  async function inTransaction<T>(work: (session: Session) => Promise<T>): Promise<T> {
    const { result } = await sql.begin(async (tx) => {
      await tx.unsafe(transactionSettings);
      return { result: await work(tx) };
    });
    return result;
  }
  const inSchema = <T>(work: (session: Session) => Promise<T>): Promise<T> =>
    setsPathEachTime ? inTransaction(work) : work(sql);

  // All runs wait for the one statement that writes deltas or renews leases, and after a failover its connection
  // may never answer. Cancelling makes the driver close such a connection.
  async function promptly<Row>(session: Session, statement: string, parameters: unknown[]): Promise<Row[]> {
    // In transaction mode a named statement may be on another connection than the next query.
    const query = session.unsafe(statement, parameters as Parameters, { prepare: !pooled }).values();
    const timer = setTimeout(() => query.cancel().catch(() => {}), Math.max(leaseSeconds, 3) * 1000);
    try {
      return (await query) as unknown[] as Row[];
    } finally {
      clearTimeout(timer);
    }
  }

  // Channels belong to the whole database. A hash keeps their names within the 63 bytes that are allowed.
  const suffix =
    !schema || schema === "public" ? "" : `_${createHash("sha256").update(schema).digest("hex").slice(0, 12)}`;

  let isClosed = false;
  // The driver listens again after a lost connection, but not if its first try failed.
  function listen(channel: string, onWake: (payload: string) => void): void {
    if (isClosed) return;
    sql
      .listen(channel + suffix, onWake, () => onWake(""))
      .catch(() => setTimeout(listen, LISTEN_AGAIN_MS, channel, onWake).unref());
  }

  return {
    kind: "server",
    schema,
    hasRoom: serverRoomProbe((statement, parameters) => promptly(sql, statement, parameters)),
    query: (...query) => inSchema((session) => queryOn(session)(...query)),
    prepared: (statement, parameters) => inSchema((session) => promptly(session, statement, parameters)),
    transaction: (work) => inTransaction((session) => work(queryOn(session))),
    listen,
    notify: (channel, payload) =>
      void sql.unsafe("select pg_notify($1, $2)", [channel + suffix, payload]).catch(() => {}),
    close() {
      isClosed = true;
      return sql.end({ timeout: 1 });
    },
  };
}
