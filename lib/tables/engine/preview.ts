// A table's first rows and its size, without a query from anyone.
import { quotedString } from "@duckdb/node-api";
import type { TableRows } from "../../protocol/tables.ts";
import { withDatabase } from "./database.ts";
import type { Jobs, Room, Source } from "./jobs.ts";
import { type LoadedTable, pickTable, sheetsOf, tablesOf } from "./load-tables.ts";
import { firstRows } from "./result-rows.ts";

async function startOf({ path, notes }: LoadedTable, room: Room): Promise<TableRows> {
  if (!path) return { columns: [], rows: [], rowCount: 0, notes };
  return withDatabase([path], async (connection) => {
    const table = `read_parquet(${quotedString(path)})`;
    const first = firstRows(await connection.run(`from ${table} limit ${room.rows}`), room);
    const counted = await connection.runAndReadAll(`select count(*) from ${table}`);
    return { ...first, rowCount: Number(counted.value(0, 0)), notes: [...notes, ...first.notes] };
  });
}

export async function preview(source: Source, { sheet, room }: Jobs["preview"]["input"]): Promise<TableRows> {
  const tables = await tablesOf(source);
  const table = pickTable(source.name, tables, sheet);
  const start = await startOf(table, room);
  return table.sheet === undefined ? start : { ...start, sheet: table.sheet, sheets: sheetsOf(tables) };
}

export async function outline(source: Source, { room }: Jobs["outline"]["input"]): Promise<Jobs["outline"]["output"]> {
  const outlines: Jobs["outline"]["output"] = [];
  for (const table of await tablesOf(source)) {
    const name = table.sheet === undefined ? source.name : `${source.name}/${table.sheet}`;
    outlines.push({ table: name, ...(await startOf(table, room)) });
  }
  return outlines;
}
