// Writing a backup. It only reads the database, so it does not migrate it: a new release can save an old one's data.
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { BATCH_CHARACTERS, listTables, prepareTransfer, type Table, type Tally } from "./backup-catalog.ts";
import { FORMAT, type Row, toLine, VERSION } from "./backup-format.ts";
import { type Driver, type Query, quoted } from "./driver.ts";
import { levelOf, readMigrations } from "./migrate.ts";

const MOST_ROWS = 2000;

const COUNTERS = `select sequencename::text, last_value::text from pg_sequences
  where schemaname = current_schema() and last_value is not null order by 1`;

/** A row may be a token or a file of 25 MB. So one cursor goes ahead with the sizes, and says how many to fetch. */
async function* batchesOf(query: Query, { name, columns }: Table): AsyncGenerator<Row[]> {
  const run = (statement: string): Promise<unknown[]> => query(statement, [], "arrays");
  const values = columns.map((column) => `${quoted(column.name)}::text`);
  const size = values.map((value) => `coalesce(octet_length(${value}), 0)`).join(" + ") || "0";
  await run(`declare sizes no scroll cursor for select ${size} from ${quoted(name)}`);
  await run(`declare contents no scroll cursor for select ${values.join(", ")} from ${quoted(name)}`);
  for (;;) {
    const sizes = (await run(`fetch ${MOST_ROWS} from sizes`)) as [number][];
    if (sizes.length === 0) break;
    let count = 0;
    let characters = 0;
    for (const [index, [more]] of sizes.entries()) {
      count++;
      characters += more;
      if (characters < BATCH_CHARACTERS && index < sizes.length - 1) continue;
      yield (await run(`fetch ${count} from contents`)) as Row[];
      count = characters = 0;
    }
  }
  await run("close all");
}

async function* linesOf(query: Query, level: number, tally: Tally): AsyncGenerator<string> {
  yield toLine({ format: FORMAT, version: VERSION, migrations: level, createdAt: new Date().toISOString() });
  let rows = 0;
  for (const table of await listTables(query)) {
    yield toLine({ table: table.name, columns: table.columns.map(({ name }) => name) });
    const before = rows;
    for await (const batch of batchesOf(query, table)) {
      rows += batch.length;
      yield batch.map(toLine).join("");
    }
    tally.set(table.name, rows - before);
  }
  yield toLine({ rows, counters: Object.fromEntries((await query(COUNTERS, [], "arrays")) as [string, string][]) });
}

/** Every table as it was at one moment, whatever replicas write meanwhile. */
export function writeBackup(driver: Driver, output: Writable, migrations = readMigrations()): Promise<Tally> {
  return driver.transaction(async (query) => {
    await query("set transaction isolation level repeatable read, read only", [], "arrays");
    await prepareTransfer(query);
    // Both cursors of a table then begin at its first row, even while something else is reading it.
    await query("set local synchronize_seqscans = off", [], "arrays");
    const level = await levelOf(query, migrations);
    if (level === 0) throw new Error("There is nothing to back up: Saywhen has never run on this database.");
    const tally: Tally = new Map();
    await pipeline(linesOf(query, level, tally), createGzip(), output);
    return tally;
  });
}
