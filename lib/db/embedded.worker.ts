// PGlite blocks its thread for every query, so it has one of its own, and Stop never waits behind it.
import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite, parse, protocol, types } from "@electric-sql/pglite";
import { folderHasRoomSync } from "./disk-room.ts";
import { JSON_TYPES, PLANNER_SETTINGS, quoted, TIME_TYPES } from "./driver.ts";
import type { EmbeddedOptions, EmbeddedQuery, EmbeddedReply, EmbeddedRequest } from "./embedded-messages.ts";
import { DISK_FULL } from "./errors.ts";
import { lastWordsIn } from "./last-words.ts";
import { isBeingCopied } from "./live-copy.ts";
import { SyncedFiles } from "./synced-files.ts";

type Messages = Awaited<ReturnType<PGlite["execProtocolStream"]>>;

const options: EmbeddedOptions = workerData;

const unchanged = (ids: number[]): Record<number, (value: string) => string> =>
  Object.fromEntries(ids.map((id) => [id, (value: string) => value]));

/** By default Postgres keeps up to 1 GB of its log for reuse, and 128 MB of pages that the system has cached too. */
const LIMITS = ["min_wal_size=64MB", "max_wal_size=64MB", "shared_buffers=32MB"];

/** `-F` switches syncing off. Postgres's usual `fdatasync` does nothing in PGlite. */
const START_PARAMETERS = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
  ...[...LIMITS, "wal_sync_method=fsync"].flatMap((setting) => ["-c", setting]),
];

function onStderr(line: string): boolean {
  const crash = lastWordsIn(line);
  if (crash === undefined) return false;
  parentPort?.postMessage({ crash });
  process.exit(1);
}

async function open({ folder, schema }: EmbeddedOptions): Promise<PGlite> {
  // Saywhen has a lock of its own. A power cut can leave this one empty, and Postgres would then never start.
  rmSync(join(folder, "postmaster.pid"), { force: true });
  const db = await PGlite.create({
    fs: new SyncedFiles(folder),
    onStderr,
    startParams: START_PARAMETERS,
    // PGlite's own conversion of bytes goes one at a time, and takes seconds for a large file. Left as they are,
    // they are sent in binary.
    parsers: { ...unchanged(TIME_TYPES), [types.BYTEA]: (hex) => Buffer.from(hex.slice("\\x".length), "hex") },
    serializers: unchanged([...JSON_TYPES, types.BYTEA]),
  });
  for (const [name, value] of Object.entries(PLANNER_SETTINGS)) await db.exec(`set ${name} = ${value}`);
  if (schema) await db.exec(`set search_path = ${quoted(schema)}`);
  return db;
}

const statements = new Map<string, { name: string; description: Messages }>();

/** `query` parses and plans each time, in five calls into Postgres. This plans once, and then takes one. */
async function runPrepared(db: PGlite, { statement, parameters }: EmbeddedQuery): Promise<unknown[]> {
  const { serialize } = protocol;
  const send = (...messages: Uint8Array[]): Promise<Messages> =>
    db.execProtocolStream(Buffer.concat([...messages, serialize.sync()]), { syncToFs: false });
  let known = statements.get(statement);
  if (!known) {
    const name = `s${statements.size}`;
    known = {
      name,
      description: await send(serialize.parse({ name, text: statement }), serialize.describe({ type: "S", name })),
    };
    statements.set(statement, known);
  }
  const values = parameters.map((value) => (value === null || value instanceof Uint8Array ? value : String(value)));
  const messages = await send(serialize.bind({ statement: known.name, values }), serialize.execute({}));
  return parse.parseResults([...known.description, ...messages], db.parsers, { rowMode: "array" })[0]?.rows ?? [];
}

async function run(db: PGlite, request: EmbeddedRequest): Promise<unknown[]> {
  if (request === "close") return db.close().then(() => []);
  if (request.roomFor !== undefined && !folderHasRoomSync(options.folder, request.roomFor))
    throw Object.assign(new Error(DISK_FULL), { code: "53100" });
  if (request.shape === "prepared") return runPrepared(db, request);
  const rowMode = request.shape === "arrays" ? "array" : "object";
  return (await db.query(request.statement, request.parameters, { rowMode })).rows;
}

async function reply(work: Promise<unknown[]>): Promise<void> {
  const message: EmbeddedReply = await work.then(
    (rows) => ({ rows }),
    (error: Error & { code?: string }) => ({ error: { message: error.message ?? String(error), code: error.code } }),
  );
  parentPort?.postMessage(message);
}

/** A look costs as much as a query does, so it is taken only once the database has worked for this long. */
const WORK_BETWEEN_LOOKS_MS = 60;
/** A checkpoint holds every stream up, so it waits for a lull, unless the log gets much longer. */
const LULL_MS = 200;
const LOG_BYTES = { inLull: 16 * 2 ** 20, atMost: 40 * 2 ** 20 };
const LOG_LENGTH = "select (pg_current_wal_insert_lsn() - redo_lsn)::float8 from pg_control_checkpoint()";
let workedMs = 0;
let lull: NodeJS.Timeout | undefined;

/** Only a checkpoint lets Postgres reuse its log, and PGlite has no background process that would make one. */
async function checkpointIfDue(db: PGlite, dueAt: number): Promise<void> {
  if (db.closed || db.isInTransaction()) return;
  workedMs = 0;
  const [[bytes]] = (await runPrepared(db, { statement: LOG_LENGTH, parameters: [], shape: "prepared" })) as [[number]];
  if (bytes > dueAt && !isBeingCopied(dirname(options.folder))) await db.exec("checkpoint");
  else if (bytes > LOG_BYTES.inLull) lull ??= setTimeout(onLull, LULL_MS);
}

const opening = open(options);
let last = reply(opening.then(() => []));

/** One that fails, as on a full disk, loses nothing and is tried again. */
const tryCheckpoint = (dueAt: number): Promise<void> =>
  opening.then((db) => checkpointIfDue(db, dueAt)).catch(() => {});

function onLull(): void {
  lull = undefined;
  last = last.then(() => tryCheckpoint(LOG_BYTES.inLull));
}

parentPort?.on("message", (request: EmbeddedRequest) => {
  lull?.refresh();
  last = last.then(async () => {
    const began = performance.now();
    await reply(opening.then((db) => run(db, request)));
    workedMs += performance.now() - began;
    if (workedMs >= WORK_BETWEEN_LOOKS_MS) await tryCheckpoint(LOG_BYTES.atMost);
  });
});
