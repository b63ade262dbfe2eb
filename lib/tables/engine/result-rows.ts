import { DuckDBDecimalValue, type DuckDBMaterializedResult, type DuckDBValue } from "@duckdb/node-api";
import type { TableRows, TableValue } from "../../protocol/tables.ts";
import type { Room } from "./jobs.ts";

export const columnsOf = (result: DuckDBMaterializedResult): TableRows["columns"] =>
  result.columnNames().map((name, at) => ({ name, type: String(result.columnType(at)) }));

export function* rowsOf(result: DuckDBMaterializedResult): Generator<DuckDBValue[]> {
  for (let chunk = 0; chunk < result.chunkCount; chunk++) yield* result.getChunk(chunk).getRows();
}

/** An exact number becomes a JavaScript number only if that loses no digit. */
export function plainValue(value: DuckDBValue, type?: string): TableValue {
  if (value === null || typeof value === "boolean" || typeof value === "string") return value;
  if (typeof value === "number") {
    if (!Number.isFinite(value)) return String(value);
    // Beyond these digits there is only the noise of binary fractions.
    return Number.isInteger(value) ? value : Number(value.toPrecision(type === "FLOAT" ? 7 : 15));
  }
  const text = String(value);
  const isNumber = typeof value === "bigint" || value instanceof DuckDBDecimalValue;
  return isNumber && text.replace(/(\.\d*?)0+$/, "$1").replace(/\D/g, "").length <= 15 ? Number(text) : text;
}

/** As many of the first rows as there is room for, and always one. */
export function firstRows(result: DuckDBMaterializedResult, room: Room): TableRows {
  const columns = columnsOf(result);
  const rows: TableValue[][] = [];
  let [characters, isCut] = [0, false];
  function short(value: TableValue): TableValue {
    if (typeof value !== "string" || value.length <= room.cellCharacters) return value;
    isCut = true;
    return `${value.slice(0, room.cellCharacters).toWellFormed()}…`;
  }
  for (const values of rowsOf(result)) {
    if (rows.length >= room.rows || characters > room.characters) break;
    const row = values.map((value, at) => short(plainValue(value, columns[at]?.type)));
    characters += JSON.stringify(row).length;
    rows.push(row);
  }
  const notes = isCut ? [`Values that end in … are cut off after ${room.cellCharacters} characters.`] : [];
  return { columns, rows, rowCount: result.rowCount, notes };
}
