// PGlite blocks its thread for every query, so it has one of its own, and Stop never waits behind it.
import { existsSync, renameSync, rmSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite, parse, protocol } from "@electric-sql/pglite";
import { JSON_TYPES, PLANNER_SETTINGS, TIME_TYPES } from "./driver.ts";
import type { EmbeddedQuery, EmbeddedReply, EmbeddedRequest } from "./embedded-messages.ts";

type Messages = Awaited<ReturnType<PGlite["execProtocolStream"]>>;

const unchanged = (types: number[]): Record<number, (value: string) => string> =>
  Object.fromEntries(types.map((type) => [type, (value: string) => value]));

/** Postgres indents the further lines of a message, so no text that it quotes can pass for one of these. */
const LAST_WORDS = /^(?:\S+ \S+ \S+ \[\d+\] (?:PANIC|FATAL): +(.*)|Aborted\(.*)/;

/** Where a real Postgres would exit, as on a full disk, PGlite goes on and then loops for ever. So its thread exits. */
function onStderr(line: string): boolean {
  const words = LAST_WORDS.exec(line);
  if (!words) return false;
  parentPort?.postMessage({ crash: words[1] ?? line });
  process.exit(1);
}

/** A kill during the first initialisation leaves a folder that cannot be opened, so it gets its name only after. */
async function initialise(folder: string): Promise<void> {
  const unfinished = `${folder}.unfinished`;
  rmSync(unfinished, { recursive: true, force: true });
  await (await PGlite.create(unfinished, { onStderr })).close();
  renameSync(unfinished, folder);
}

async function open(folder: string): Promise<PGlite> {
  if (!existsSync(folder)) await initialise(folder);
  const db = await PGlite.create(folder, {
    onStderr,
    parsers: unchanged(TIME_TYPES),
    serializers: unchanged(JSON_TYPES),
  });
  for (const [name, value] of Object.entries(PLANNER_SETTINGS)) await db.exec(`set ${name} = ${value}`);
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

const opening = open(workerData as string);
let last = reply(opening.then(() => []));
parentPort?.on("message", (request: EmbeddedRequest) => {
  last = last.then(() => reply(opening.then((db) => run(db, request))));
});
