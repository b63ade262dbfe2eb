import { type Cell, readWorkbook, type Sheet } from "../../../tables/workbook.ts";
import { pageLine } from "../../../util/pages.ts";
import { oneLine } from "../../../util/text.ts";
import { markdownTable } from "./markdown.ts";
import { commentRemark } from "./remarks.ts";

const cellText = (cell: Cell | undefined): string =>
  (cell?.shown ?? "") + (cell?.comment ? commentRemark(undefined, cell.comment) : "");

/** Columns with nothing in them go, and of several empty rows one stays. A title does not pass for the header. */
function blocksOf({ cells }: Sheet): string[] {
  const rows = cells.filter((row, index) => row.length > 0 || cells[index - 1]?.length);
  // A row has holes, which have no keys.
  const start = Math.max(
    0,
    rows.findIndex((row) => Object.keys(row).length > 1),
  );
  const titles = rows.slice(0, start).flat().map(cellText);
  const table = rows.slice(start, rows.findLastIndex((row) => row.length > 0) + 1);
  const used = new Set<number>();
  for (const row of table) for (const column of Object.keys(row)) used.add(Number(column));
  const columns = [...used].sort((one, other) => one - other);
  if (columns.length === 0) return titles;
  return [...titles, markdownTable(table.map((row) => columns.map((column) => cellText(row[column]))))];
}

export async function readSheets(
  name: string,
  data: Uint8Array,
  paths: string[],
): Promise<{ text: string; warnings: string[] }> {
  const sheets = await readWorkbook(name, data);
  const texts = sheets.flatMap((sheet, index) => [
    pageLine("Sheet", index + 1, oneLine(sheet.name) + (sheet.hidden ? " (hidden)" : "")),
    ...blocksOf(sheet),
  ]);
  const hasDrawings = paths.some((path) => /^(xl\/(charts|media)|Pictures|Object \d+)\/./.test(path));
  const warnings = sheets.flatMap((sheet) => sheet.notes.map((note) => `${sheet.name}: ${note}`)).slice(0, 3);
  if (hasDrawings) warnings.push("Its cells are read, but not its charts and pictures.");
  return { text: texts.join("\n\n"), warnings };
}
