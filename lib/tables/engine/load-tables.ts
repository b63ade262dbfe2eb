// Reads a file once, and keeps each of its tables as Parquet, which later queries scan in a fraction of the time.
import { readFile, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { type DuckDBConnection, quotedIdentifier, quotedString } from "@duckdb/node-api";
import { isRefusal, messageOf } from "../../protocol/errors.ts";
import type { TableFormat } from "../../protocol/tables.ts";
import { decodeText, IF_IT_IS_TEXT } from "../../util/text-encoding.ts";
import { readDelimited } from "../tidy/delimited.ts";
import { type TidyTable, tidyTable } from "../tidy/tidy-table.ts";
import { readWorkbook } from "../workbook.ts";
import { withDatabase } from "./database.ts";
import type { Source } from "./jobs.ts";

/** An empty sheet has no `path`. */
export type LoadedTable = { sheet?: string; hidden?: boolean; path?: string; notes: string[] };

const MOST_NOTES = 12;

async function textAt(path: string): Promise<string> {
  const text = decodeText(await readFile(path));
  if (text === undefined) throw new Error(`it does not look like text. ${IF_IT_IS_TEXT}`);
  return text;
}

/** DuckDB would round a whole number of more than 64 bits. Strings are matched only to be passed over. */
const withLongIdsAsText = (json: string): string =>
  json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\w.+-])(\d{20,})(?![\w.])/g, (text, id) => (id ? `"${id}"` : text));

const copy = (connection: DuckDBConnection, query: string, path: string): Promise<unknown> =>
  connection.run(`copy (${query}) to ${quotedString(path)} (format parquet, use_tmp_file false)`);

async function store({ columns, rowCount, notes }: TidyTable, path: string): Promise<LoadedTable> {
  if (columns.length === 0) return { notes };
  await withDatabase([path], async (connection) => {
    await connection.run(`create table cells (${columns.map((_, at) => `c${at} varchar`)})`);
    const appender = await connection.createAppender("cells");
    for (let row = 0; row < rowCount; row++) {
      for (const { values } of columns) {
        const value = values[row];
        if (typeof value === "string") appender.appendVarchar(value);
        else appender.appendNull();
      }
      appender.endRow();
    }
    appender.closeSync();
    const typed = columns.map(({ name, type }, at) => `cells.c${at}::${type} as ${quotedIdentifier(name)}`);
    await copy(connection, `select ${typed} from cells`, path);
  });
  const rest = notes.length - MOST_NOTES;
  return { path, notes: rest > 0 ? [...notes.slice(0, MOST_NOTES), `${rest} more notes are left out.`] : notes };
}

const LOADERS: Record<TableFormat, (path: string, name: string) => Promise<LoadedTable[]>> = {
  async delimited(path) {
    const { grid, delimiter } = readDelimited(await textAt(path));
    return [await store(tidyTable(grid, delimiter === ";" ? "," : "."), `${path}.parquet`)];
  },

  async workbook(path, name) {
    const tables: LoadedTable[] = [];
    for (const { name: sheet, hidden, cells, notes } of await readWorkbook(name, await readFile(path))) {
      const grid = cells.map((row) =>
        row.map((cell) => (typeof cell?.value === "string" ? cell.value.trim() : cell?.value)),
      );
      const table = await store(tidyTable(grid, "."), `${path}.${tables.length}.parquet`);
      tables.push({ ...table, sheet, hidden, notes: [...notes, ...table.notes] });
    }
    return tables;
  },

  async json(path) {
    const [utf8, target] = [`${path}.json`, `${path}.parquet`];
    await writeFile(utf8, withLongIdsAsText(await textAt(path)));
    await withDatabase([utf8, target], async (connection) => {
      // Every row has a say in the types, and only ISO dates are dates: DuckDB would guess at 01-02-2024 in silence.
      const options = "sample_size = -1, dateformat = 'iso', timestampformat = 'iso', maximum_object_size = 104857600";
      await connection.run(`create table json as from read_json(${quotedString(utf8)}, ${options})`);
      const shape = await connection.run("from json limit 0");
      // Parquet would round the longest whole numbers.
      const columns = shape.columnNames().map((name, at) => {
        const type = String(shape.columnType(at)).replace(/\bU?HUGEINT\b(?=[,)[]|$)/g, "VARCHAR");
        return `${quotedIdentifier(name)}::${type} as ${quotedIdentifier(name)}`;
      });
      await copy(connection, `select ${columns} from json`, target);
    });
    return [{ path: target, notes: [] }];
  },

  async parquet(path) {
    await withDatabase([path], (connection) => connection.run(`from read_parquet(${quotedString(path)}) limit 0`));
    return [{ path, notes: [] }];
  },
};

const loaded = new Map<string, LoadedTable[]>();

/** One, or one for each sheet. */
export async function tablesOf({ key, name, format }: Source): Promise<LoadedTable[]> {
  const path = resolve(key);
  try {
    const tables = loaded.get(key) ?? (await LOADERS[format](path, name));
    loaded.set(key, tables);
    return tables;
  } catch (error) {
    if (isRefusal(error)) throw error;
    const why = messageOf(error).split("\n")[0]?.replaceAll(`${path}.json`, name).replaceAll(path, name);
    throw new Error(`“${name}” cannot be read as a table: ${why}`);
  }
}

export const sheetsOf = (tables: LoadedTable[]): string[] => tables.flatMap(({ sheet }) => sheet ?? []);

/** Without a name: the first sheet that a person sees anything on. */
export function pickTable(name: string, tables: LoadedTable[], sheet?: string): LoadedTable {
  const plain = (text?: string): string | undefined => text?.normalize().trim().toLowerCase();
  const table =
    sheet === undefined
      ? (tables.find(({ path, hidden }) => path && !hidden) ?? tables[0])
      : tables.find((candidate) => plain(candidate.sheet) === plain(sheet));
  if (table) return table;
  throw new Error(`“${name}” has no sheet named “${sheet}”. It has: ${sheetsOf(tables).join(", ") || "none"}.`);
}
