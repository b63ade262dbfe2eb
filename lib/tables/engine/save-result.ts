// A whole result as a file, in which text stays text whatever opens it.
import type { DuckDBMaterializedResult, DuckDBValue } from "@duckdb/node-api";
import { type CellObject, utils, write } from "@e965/xlsx";
import Papa from "papaparse";
import { isNumericType } from "../../protocol/tables.ts";
import { LIKE_A_FORMULA } from "../tidy/delimited.ts";
import { LIMITS } from "./jobs.ts";
import { columnsOf, plainValue, rowsOf } from "./result-rows.ts";

const SHEET = { rows: 1_048_575, columns: 16_384, cells: 3_000_000, characters: 32_767 };

const count = (number: number): string => number.toLocaleString("en");
const tooLarge = (): Error => new Error(`The file would be over ${LIMITS.savedMegabytes} MB. Save less.`);

function csvOf(result: DuckDBMaterializedResult): Uint8Array {
  const columns = columnsOf(result);
  const asText = (text: string): string => (LIKE_A_FORMULA.test(text) ? `'${text}` : text);
  const fields = columns.map(({ type }) => (value: DuckDBValue): string => {
    if (value === null) return "";
    if (!isNumericType(type)) return asText(String(value));
    return String(typeof value === "number" ? plainValue(value, type) : value);
  });
  let text = "";
  let batch = [columns.map(({ name }) => asText(name))];
  function flush(): void {
    text += `${Papa.unparse(batch, { newline: "\n" })}\n`;
    batch = [];
    if (text.length > LIMITS.savedMegabytes * 2 ** 20) throw tooLarge();
  }
  for (const row of rowsOf(result)) {
    if (batch.length >= 1000) flush();
    batch.push(fields.map((field, at) => field(row[at] ?? null)));
  }
  flush();
  // Without the mark, Excel takes UTF-8 for a code page.
  return Buffer.from(/\P{ASCII}/u.test(text) ? `\ufeff${text}` : text);
}

const DAY_ZERO = Date.UTC(1899, 11, 30);

function dateCell(text: string, type: string): CellObject | undefined {
  const iso = type === "TIME" ? `1899-12-30T${text}` : text.replace(/\+00$/, "").replace(" ", "T");
  const days = (Date.parse(type === "DATE" ? iso : `${iso}Z`) - DAY_ZERO) / 86_400_000;
  if (type === "TIME") return { t: "n", v: days, z: "hh:mm:ss" };
  // Excel counts rightly only from March 1900.
  if (!/^\d{4}-[^(]*$/.test(text) || !(days > 60)) return undefined;
  return { t: "n", v: days, z: type === "DATE" ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss" };
}

function cellOf(given: DuckDBValue, type: string): CellObject | undefined {
  const value = plainValue(given, type);
  if (value === null) return undefined;
  if (typeof value === "boolean") return { t: "b", v: value };
  if (typeof value === "number") {
    const scale = Number(/^DECIMAL\(\d+,(\d+)/.exec(type)?.[1] ?? 0);
    // Left to itself, Excel shows a long whole number as 1.2E+11.
    return { t: "n", v: value, z: scale > 0 ? `0.${"0".repeat(scale)}` : type.includes("INT") ? "0" : "General" };
  }
  if (value.length > SHEET.characters) {
    throw new Error(`A workbook's cell holds ${count(SHEET.characters)} characters at most. Save it as .csv.`);
  }
  return (/^(DATE|TIME|TIMESTAMP[\w ]*)$/.test(type) && dateCell(value, type)) || { t: "s", v: value, z: "@" };
}

function workbookOf(result: DuckDBMaterializedResult): Uint8Array {
  const columns = columnsOf(result);
  const { rowCount } = result;
  if (rowCount > SHEET.rows || columns.length > SHEET.columns || rowCount * columns.length > SHEET.cells) {
    throw new Error(
      `The result has ${count(rowCount)} rows of ${count(columns.length)} columns. A workbook takes at most ` +
        `${count(SHEET.rows)} rows, ${count(SHEET.columns)} columns and ${count(SHEET.cells)} cells. Save it as .csv.`,
    );
  }
  const data = [columns.map(({ name }) => cellOf(name, "VARCHAR"))];
  for (const row of rowsOf(result)) data.push(columns.map(({ type }, at) => cellOf(row[at] ?? null, type)));
  // A date or an amount in a column that is too narrow shows as ###.
  const widthOf = (cell?: CellObject): number =>
    cell?.t === "n"
      ? Math.trunc(Number(cell.v)).toString().length + String(cell.z).length
      : String(cell?.v ?? "").length;
  const widths = columns.map((_, at) => Math.max(8, ...data.slice(0, 1000).map((row) => widthOf(row[at]))));
  const sheet = {
    "!data": data as CellObject[][],
    "!ref": utils.encode_range({ r: 0, c: 0 }, { r: rowCount, c: columns.length - 1 }),
    "!cols": widths.map((width) => ({ wch: Math.min(60, width + 2) })),
  };
  return write(utils.book_new(sheet, "Sheet1"), { type: "buffer", bookType: "xlsx", bookSST: true, compression: true });
}

export function saveResult(result: DuckDBMaterializedResult, name: string): Uint8Array {
  const bytes = /\.xlsx$/i.test(name) ? workbookOf(result) : csvOf(result);
  if (bytes.length > LIMITS.savedMegabytes * 2 ** 20) throw tooLarge();
  return bytes;
}
