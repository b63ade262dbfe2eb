// Restoring a backup. It is one transaction, migrations included, so a failure or a kill leaves nothing behind.
import { BATCH_CHARACTERS, listTables, prepareTransfer, type Table, type Tally } from "./backup-catalog.ts";
import { type Backup, damaged, type Row } from "./backup-format.ts";
import { type Driver, type Query, quoted } from "./driver.ts";
import { applyMigrations, levelOf, lockSchema, type Migrations, readMigrations, undoMigrations } from "./migrate.ts";

/** `leftOut` names the tables that shared the database with Saywhen's, and are none of its own. */
export type Restored = { tally: Tally; leftOut: string[] };

const FOREIGN_KEYS = `
  select format('alter table %s drop constraint %I', conrelid::regclass, conname),
    format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
  from pg_constraint where contype = 'f' and conparentid = 0 and conrelid = any(array(
    select quote_ident(name)::regclass from json_array_elements_text($1::json) name
  ))`;

const SET_COUNTERS = `
  select setval(format('%I.%I', schemaname, sequencename), value::bigint)
  from json_each_text($1::json) join pg_sequences on sequencename = key and schemaname = current_schema()`;

async function requireNoData(query: Query): Promise<void> {
  const used: string[] = [];
  for (const { name } of await listTables(query)) {
    // A replica that is running on it cannot write between this look and the commit.
    await query(`lock table ${quoted(name)} in exclusive mode`, [], "arrays");
    // A first start generates this secret, before anybody has done anything.
    const filter = name === "documents" ? "where key <> 'secret'" : "";
    if ((await query(`select 1 from ${quoted(name)} ${filter} limit 1`, [], "arrays")).length > 0) used.push(name);
  }
  if (used.length === 0) return;
  throw new Error(
    `This database already has data (in ${used.join(", ")}), and a restore never replaces or merges any. ` +
      "Name an empty database in DATABASE_URL, or a new folder in SAYWHEN_DATA_DIR.",
  );
}

/** Names and types come from the catalog, so nothing in the file becomes part of a statement. */
function insertInto({ name, columns }: Table, given: string[]): string {
  const values = columns.map((column) => `(line ->> ${given.indexOf(column.name)})::${column.type}`);
  if (given.length !== columns.length || columns.some((column) => !given.includes(column.name))) {
    throw damaged(`its table ${name} has other columns than the release that wrote it had`);
  }
  return `insert into ${quoted(name)} (${columns.map((column) => quoted(column.name)).join(", ")})
    overriding system value select ${values.join(", ")} from jsonb_array_elements($1::jsonb) line`;
}

async function load(query: Query, tables: Table[], entries: Backup["entries"]): Promise<Restored> {
  const restored: Restored = { tally: new Map(), leftOut: [] };
  let target: { name: string; width: number; insert?: string } | undefined;
  let batch: Row[] = [];
  let characters = 0;

  async function flush(): Promise<void> {
    if (target?.insert && batch.length > 0) {
      await query(target.insert, [JSON.stringify(batch)], "arrays");
      restored.tally.set(target.name, (restored.tally.get(target.name) ?? 0) + batch.length);
    }
    batch = [];
    characters = 0;
  }

  for await (const entry of entries) {
    if (Array.isArray(entry)) {
      if (entry.length !== target?.width) throw damaged("a row does not fit its table");
      batch.push(entry);
      for (const value of entry) characters += value?.length ?? 0;
      if (characters >= BATCH_CHARACTERS) await flush();
      continue;
    }
    await flush();
    if ("counters" in entry) {
      await query(SET_COUNTERS, [JSON.stringify(entry.counters)], "arrays");
      continue;
    }
    const table = tables.find(({ name }) => name === entry.table);
    target = { name: entry.table, width: entry.columns.length, insert: table && insertInto(table, entry.columns) };
    if (!table) restored.leftOut.push(entry.table);
    else {
      // What a migration or a first start has put there, the backup has its own version of.
      await query(`delete from ${quoted(table.name)}`, [], "arrays");
      restored.tally.set(table.name, 0);
    }
  }
  return restored;
}

/** Takes the database to the backup's level, loads the rows, and migrates them on as a start would have. */
export function restoreBackup(
  driver: Driver,
  { header, entries }: Backup,
  migrations: Migrations = readMigrations(),
): Promise<Restored> {
  return driver.transaction(async (query) => {
    await prepareTransfer(query);
    await lockSchema(query, driver.schema);
    const level = await levelOf(query, migrations);
    await requireNoData(query);
    // The tables are empty, but of a later shape than the backup's rows.
    if (level > header.migrations) await undoMigrations(query, migrations);
    await applyMigrations(query, migrations.slice(0, header.migrations));
    const tables = await listTables(query);
    // Without them rows may come in any order. Adding them again checks every row.
    const names = JSON.stringify(tables.map(({ name }) => name));
    const foreignKeys = (await query(FOREIGN_KEYS, [names], "arrays")) as [drop: string, add: string][];
    for (const [drop] of foreignKeys) await query(drop, [], "arrays");
    let restored: Restored;
    try {
      restored = await load(query, tables, entries);
      for (const [, add] of foreignKeys) await query(add, [], "arrays");
    } catch (error) {
      // PostgreSQL's classes for a value that its type cannot read, and for a row that breaks a constraint.
      const { code, message } = error as NodeJS.ErrnoException;
      throw /^2[23]...$/.test(code ?? "") ? damaged(message.slice(0, 200)) : error;
    }
    await applyMigrations(query, migrations);
    for (const { name } of await listTables(query)) await query(`analyze ${quoted(name)}`, [], "arrays");
    return restored;
  });
}
