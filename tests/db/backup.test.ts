import { randomBytes, randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { PassThrough, Readable, Writable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { writeBackup } from "../../lib/db/backup.ts";
import { readBackup } from "../../lib/db/backup-format.ts";
import { restoreBackup } from "../../lib/db/backup-restore.ts";
import type { Driver } from "../../lib/db/driver.ts";
import { migrate, readMigrations } from "../../lib/db/migrate.ts";
import { openDriver } from "../../lib/db/open-database.ts";
import { DATABASES, newDataDir } from "../support/database.ts";
import { hasPostgres, type PostgresServer, startPostgres } from "../support/postgres.ts";

const AWKWARD = "nul \0 half \ud83d emoji 😀 line\n\r\u2028 quote \"' slash \\u0000 \\N";
const BYTES = Buffer.concat([Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)), randomBytes(1_200_000)]);
const NOW = readMigrations();

const drivers = {} as Record<Driver["kind"], Driver>;
let server: PostgresServer | undefined;
let dataDir: string;

beforeAll(async () => {
  [dataDir, server] = await Promise.all([newDataDir(), hasPostgres ? startPostgres() : undefined]);
  drivers.embedded = await openDriver({ dataDir, leaseSeconds: 15 });
  if (server) drivers.server = await openDriver({ databaseUrl: await server.newDatabase(), dataDir, leaseSeconds: 15 });
});
afterAll(async () => {
  await Promise.all(Object.values(drivers).map((driver) => driver.close()));
  await server?.close();
  rmSync(dataDir, { recursive: true });
});

const run = (driver: Driver, statement: string, ...values: unknown[]) =>
  driver.query(statement, values, "arrays") as Promise<unknown[][]>;

async function emptied(kind: Driver["kind"]) {
  await run(drivers[kind], "drop schema public cascade");
  await run(drivers[kind], "create schema public");
  return drivers[kind];
}

const addChat = (driver: Driver, id: string) =>
  run(driver, "insert into chats (id, user_id, title) values ($1, 'local', '')", id);

async function addFile(driver: Driver, id: string, chatId: string, data: Uint8Array = Buffer.from("x")) {
  const insert = `insert into files (id, user_id, chat_id, name, kind, media_type, size, data)
    values ($1, 'local', $2, 'a.bin', 'text', 'text/plain', 1, $3) returning version::int`;
  return (await run(driver, insert, id, chatId, data))[0]![0];
}

async function filled(kind: Driver["kind"], migrations = NOW) {
  const driver = await emptied(kind);
  await migrate(driver, migrations);
  await addChat(driver, "c");
  const key = randomUUID();
  await run(driver, "insert into runs (key, chat_id, id, status, length) values ($1, 'c', 'r', 'completed', 1)", key);
  // More rows than one batch holds.
  const events = "insert into events select $1, n, $2::json from generate_series(0, 2500) n";
  await run(driver, events, key, JSON.stringify({ text: AWKWARD }));
  await addFile(driver, "large", "c", BYTES);
  await addFile(driver, "empty", "c", Buffer.alloc(0));
  return driver;
}

async function save(driver: Driver, migrations = NOW) {
  const output = new PassThrough();
  return (await Promise.all([buffer(output), writeBackup(driver, output, migrations)]))[0];
}

const restore = async (driver: Driver, file: Uint8Array | string, migrations = NOW) =>
  restoreBackup(driver, await readBackup(Readable.from([Buffer.from(file)]), migrations.length), migrations);

const afterHeader = (file: Buffer) => gunzipSync(file).toString().replace(/.*\n/, "");
const tablesOf = (driver: Driver) => run(driver, "select tablename from pg_tables where schemaname = 'public'");

test("a database moves to the other kind and back, with NUL, half a surrogate pair and every byte", async () => {
  const original = await save(await filled("embedded"));
  let file = original;
  for (const kind of DATABASES.toReversed()) {
    const driver = await emptied(kind);
    await restore(driver, file);
    file = await save(driver);
    expect(afterHeader(file) === afterHeader(original)).toBe(true);
    expect(await run(driver, "select data from events where seq = 2500")).toEqual([[{ text: AWKWARD }]]);
    const [[data]] = (await run(driver, "select data from files where id = 'large'")) as [[Uint8Array]];
    expect(BYTES.equals(data)).toBe(true);
    // Counters go on where they were, and foreign keys hold again.
    expect(await addFile(driver, "next", "c")).toBe(3);
    await run(driver, "delete from chats");
    expect(await run(driver, "select count(*)::int from events")).toEqual([[0]]);
  }
});

test.runIf(hasPostgres)("a backup is of one moment, whatever is written while it is read", async () => {
  const driver = await filled("server");
  const pieces: Buffer[] = [];
  const output = new Writable({
    highWaterMark: 0,
    async write(piece, _, next) {
      if (pieces.push(piece) === 1) {
        await addChat(driver, "later");
        await addFile(driver, "later", "later");
        await run(driver, "delete from chats where id = 'c'");
      }
      next();
    },
  });
  await writeBackup(driver, output);
  const { tally } = await restore(await emptied("server"), Buffer.concat(pieces));
  expect(Object.fromEntries(tally)).toMatchObject({ chats: 1, runs: 1, events: 2501, files: 2 });
  expect(await run(driver, "select id from chats")).toEqual([["c"]]);
});

describe.each(DATABASES)("on the %s database", (kind) => {
  const LATER = [
    ...NOW,
    [
      `create table "odd ""notes""" (id int generated always as identity primary key, "select" text,
        parent int references "odd ""notes""", twice int generated always as (id * 2) stored)`,
      `insert into "odd ""notes""" ("select", parent) select 'about ' || id, 1 from chats`,
    ],
  ];
  const notes = (driver: Driver) => run(driver, `select * from "odd ""notes""" order by id`);
  let file: Buffer;
  let text: string;
  beforeAll(async () => {
    const driver = await filled(kind);
    await run(driver, "delete from files where id = 'large'");
    await run(driver, "delete from events where seq > 5");
    file = await save(driver);
    text = gunzipSync(file).toString();
  });

  test("an older release's backup is migrated, a new table is saved unasked, and a newer backup is refused", async () => {
    const driver = await emptied(kind);
    await restore(driver, file, LATER);
    expect(await notes(driver)).toEqual([[1, "about c", 1, 2]]);
    const later = await save(driver, LATER);
    await expect(save(driver)).rejects.toThrow(/database is from a newer release/);
    await expect(restore(await emptied(kind), later)).rejects.toThrow(/backup is from a newer release/);
    await restore(driver, later, LATER);
    expect(await notes(driver)).toEqual([[1, "about c", 1, 2]]);
  });

  test("an older release's backup goes into a database that a later one was only started on", async () => {
    const driver = await emptied(kind);
    const later = [
      ...NOW,
      ['CREATE TABLE "labels" (chat_id text references chats)', "alter table chats add note text"],
    ];
    await migrate(driver, later);
    await run(driver, "create table of_the_host (id int)");
    await restore(driver, file, later);
    expect(await run(driver, "select id, note from chats")).toEqual([["c", null]]);
    expect(await run(driver, "select from labels, of_the_host")).toEqual([]);
  });

  test("a database that was only started takes a backup, and one that has data does not", async () => {
    const driver = await emptied(kind);
    await expect(save(driver)).rejects.toThrow(/nothing to back up/);
    await migrate(driver);
    await run(driver, `insert into documents values ('secret', '{"value":"of the first start"}')`);
    await restore(driver, file);
    await expect(restore(driver, file)).rejects.toThrow(/already has data \(in chats, events, files, runs\)/);
    expect(afterHeader(await save(driver))).toBe(afterHeader(file));
  });

  test("a backup that was unpacked and saved on Windows is the same backup", async () => {
    const driver = await emptied(kind);
    await restore(driver, `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`);
    expect(afterHeader(await save(driver))).toBe(afterHeader(file));
  });

  test("a table of another program is named, and left out", async () => {
    const driver = await filled(kind);
    await run(driver, "create table theirs as select 1 as one");
    const shared = await save(driver);
    expect((await restore(await emptied(kind), shared)).leftOut).toEqual(["theirs"]);
  });

  test.each<[string, () => Uint8Array | string, RegExp]>([
    ["half of a file", () => file.subarray(0, file.length / 2), /incomplete/],
    ["a file without its checksum", () => file.subarray(0, -4), /incomplete/],
    ["a file cut between lines", () => gzipSync(text.replace(/.*\n$/, "")), /incomplete/],
    ["an unpacked file cut in a line", () => text.slice(0, -9), /incomplete/],
    ["a wrong checksum", () => file.map((byte, at) => (at === file.length - 6 ? ~byte : byte)), /damaged/],
    ["a missing row", () => text.replace(/^\["empty".*\n/m, ""), /damaged: it has 8 rows, and was written with 9/],
    ["a row without its parent", () => text.replace('["c",', '["d",'), /damaged.*foreign key/],
    ["a value of another type", () => text.replace('"completed","1"', '"completed","x"'), /damaged.*integer/],
    ["another column", () => text.replace('"head_key"', '"head"'), /damaged: its table chats/],
    ["two backups in one file", () => Buffer.concat([file, file]), /damaged: something follows/],
    ["a later layout", () => '{"format":"saywhen-backup","version":2}\n', /newer release/],
    ["an empty file", () => "", /empty/],
    ["an export of chats", () => '{"format":"saywhen","chats":[]}', /not a file that `saywhen backup` wrote/],
    ["an SQL dump", () => gzipSync("-- PostgreSQL database dump\n"), /not a file/],
    ["a file without lines", () => Buffer.alloc(1_000_000, "x"), /not a file/],
  ])("%s is refused, and leaves nothing", async (_, make, words) => {
    const driver = await emptied(kind);
    await expect(restore(driver, make())).rejects.toThrow(words);
    expect(await tablesOf(driver)).toEqual([]);
  });
});
