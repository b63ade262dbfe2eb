// What a model is told of a table that is too large to be shown.
import type { TableRows } from "../protocol/tables.ts";
import type { Claim } from "../workers/turns.ts";
import { runJob, type TableFile } from "./engines.ts";

/** `table` is its name in `run_sql`. */
export type TableOutline = TableRows & { table: string };

const ROOM = { rows: 5, characters: 1000, cellCharacters: 60 };
const CHARACTERS = { ofOneTable: 3500, ofAll: 12_000 };

/** One for each sheet. It takes its own turn in the pool, and throws a `Refusal` that says why a file is no table. */
export const describeTables = (file: TableFile, claim: Claim): Promise<TableOutline[]> =>
  runJob("outline", [file], { room: ROOM }, claim);

export const sqlName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** As many whole items as fit. */
function fitting(items: string[], characters: number): string[] {
  let left = characters;
  return items.filter((item) => {
    left -= item.length + 2;
    return left >= 0;
  });
}

function textOf({ table, columns, rows, rowCount, notes }: TableOutline, characters: number): string {
  const title = `Table ${sqlName(table)} in run_sql: ${rowCount} rows, ${columns.length} columns.`;
  if (columns.length === 0) return title;
  const named = fitting(
    columns.map(({ name, type }) => `${sqlName(name)} ${type}`),
    characters * 0.45,
  );
  const more = named.length < columns.length ? ` and ${columns.length - named.length} more, which DESCRIBE lists` : "";
  const first = fitting(
    rows.map((row) => JSON.stringify(row.slice(0, named.length))),
    characters * 0.3,
  );
  const shown = first.length > 0 ? ["First rows:", ...first] : [];
  return [title, `Columns: ${named.join(", ")}${more}`, ...shown, ...fitting(notes, characters * 0.25)].join("\n");
}

/** Short, however many rows, columns and sheets there are. */
export function outlineText(outlines: TableOutline[]): string {
  const each = Math.min(CHARACTERS.ofOneTable, CHARACTERS.ofAll / outlines.length);
  const texts = fitting(
    outlines.map((outline) => textOf(outline, each)),
    CHARACTERS.ofAll * 1.25,
  );
  const more = outlines.length - texts.length;
  return [...texts, ...(more > 0 ? [`${more} more sheets are left out.`] : [])].join("\n\n");
}
