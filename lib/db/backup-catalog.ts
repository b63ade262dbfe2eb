// The tables as the database itself lists them, so that a backup cannot forget one.
import type { Query } from "./driver.ts";

export type Table = { name: string; columns: { name: string; type: string }[] };

/** How much text goes into one statement or comes out of it, unless a single row has more. */
export const BATCH_CHARACTERS = 2_000_000;

// Left out: the tables of extensions, and the list of migrations, which a restore makes by migrating.
const TABLES = `
  select relname::text, (
    select json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) order by attnum)
    from pg_attribute where attrelid = t.oid and attnum > 0 and not attisdropped and attgenerated = ''
  )
  from pg_class t join pg_namespace n on n.oid = relnamespace
  where nspname = current_schema() and relkind in ('r', 'p') and not relispartition and relname <> 'migrations'
    and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = t.oid and deptype = 'e')
  order by relname`;

export async function listTables(query: Query): Promise<Table[]> {
  const rows = (await query(TABLES, [], "arrays")) as [string, Table["columns"] | null][];
  return rows.map(([name, columns]) => ({ name, columns: columns ?? [] }));
}

/** The same text for a value on every server, and no limit on how long a slow pipe or a large table may take. */
const SETTINGS = {
  timezone: "UTC",
  datestyle: "ISO",
  intervalstyle: "postgres",
  bytea_output: "hex",
  extra_float_digits: "3",
  statement_timeout: "0",
  idle_in_transaction_session_timeout: "0",
};

export async function prepareTransfer(query: Query): Promise<void> {
  for (const [name, value] of Object.entries(SETTINGS)) await query(`set local ${name} = '${value}'`, [], "arrays");
}

/** How many rows each table had. */
export type Tally = Map<string, number>;
