// A PDF has no tables, only text in places. Neighbouring lines with wide gaps become rows, so an empty cell stays one.
import type { Cell, Line } from "./pdf-lines.ts";
import { inReadingOrder } from "./pdf-right-to-left.ts";

type Column = { left: number; right: number; cells: Set<Cell> };

/** The widest step from one row to the next, in sizes of the font. */
const ROW_STEP = 4;

const overlap = (one: Omit<Cell, "text">, other: Omit<Cell, "text">): number =>
  Math.min(one.right, other.right) - Math.max(one.left, other.left);

const hasGaps = (line: Line): boolean => line.cells.length > 1;

const hasVeryWideGap = ({ cells, size }: Line): boolean =>
  cells.some(({ left }, index) => left - (cells[index - 1]?.right ?? left) > 2 * size);

/** The lines from `start` on that make a table, or none. */
function tableAt(lines: Line[], start: number): Line[] {
  const first = lines[start];
  if (!first || !hasGaps(first)) return [];
  const table = [first];
  let widest = first;
  for (let index = start + 1; index < lines.length; index++) {
    const line = lines[index] as Line;
    const above = table.at(-1) ?? first;
    const isNear = above.baseline - line.baseline < ROW_STEP * line.size && line.baseline < first.baseline + line.size;
    const isProse =
      !hasGaps(line) && widest.cells.filter((cell) => line.cells.some((own) => overlap(own, cell) > 0)).length > 1;
    if (!isNear || isProse) break;
    table.push(line);
    if (line.cells.length > widest.cells.length) widest = line;
  }
  // Words at the left margin under the last row are more often a heading than a row.
  const margin = first.cells[0]?.right ?? 0;
  const end = table.findLastIndex((line) => line.cells.some(({ left }) => left > margin)) + 1;
  const rows = table.filter(hasGaps);
  // Two lines of justified prose can have gaps too, but not very wide ones.
  return rows.length > (rows.some(hasVeryWideGap) ? 1 : 2) ? table.slice(0, end) : [];
}

/** The fullest lines lay the columns down, so that a cell which spans two does not join them. */
function columnsOf(table: Line[]): Column[] {
  const columns: Column[] = [];
  for (const cell of table
    .toSorted((one, other) => other.cells.length - one.cells.length)
    .flatMap(({ cells }) => cells)) {
    const [best, second] = columns
      .filter((column) => overlap(column, cell) > 0)
      .sort((one, other) => overlap(other, cell) - overlap(one, cell));
    if (!best) columns.push({ left: cell.left, right: cell.right, cells: new Set([cell]) });
    else if (!second)
      Object.assign(best, { left: Math.min(best.left, cell.left), right: Math.max(best.right, cell.right) });
    best?.cells.add(cell);
  }
  return columns.sort((one, other) => one.left - other.left);
}

/** A heading set to the left and its numbers set to the right may not overlap, but no line has both. */
function joinedToHeadings(columns: Column[], table: Line[]): Column[] {
  const isIn = (line: Line | undefined, column: Column): boolean =>
    !!line?.cells.some((cell) => column.cells.has(cell));
  const joined: Column[] = [];
  for (const column of columns) {
    const last = joined.at(-1);
    const fits = last && isIn(table[0], last) !== isIn(table[0], column);
    if (!fits || table.some((line) => isIn(line, last) && isIn(line, column))) joined.push(column);
    else for (const cell of column.cells) last.cells.add(cell);
  }
  return joined;
}

/** After a cell of several lines, drawing goes back up for the next cell of the same row. */
function rowsOf(table: Line[]): Cell[][] {
  const rows: { lowest: number; cells: Cell[] }[] = [];
  for (const { baseline, size, cells } of table) {
    const from = rows.findIndex(({ lowest }) => lowest < baseline + size / 2);
    const same = [...(from < 0 ? [] : rows.splice(from)), { lowest: baseline, cells }];
    rows.push({ lowest: Math.min(...same.map(({ lowest }) => lowest)), cells: same.flatMap((row) => row.cells) });
  }
  return rows.map(({ cells }) => cells);
}

function tableText(table: Line[]): string[] {
  const columns = joinedToHeadings(columnsOf(table), table);
  return rowsOf(table).map((row) => {
    const texts = columns.map(({ cells }) => row.flatMap((cell) => (cells.has(cell) ? [cell.text] : [])).join(" "));
    return `| ${texts.join(" | ")} |`;
  });
}

export function withTables(lines: Line[]): string[] {
  const texts: string[] = [];
  let next = 0;
  for (const [index, { cells }] of lines.entries()) {
    if (index < next) continue;
    const table = tableAt(lines, index);
    next = index + table.length;
    if (table.length > 0) texts.push(...tableText(table));
    else texts.push(inReadingOrder(cells.map(({ text }) => text)).join(" "));
  }
  return texts;
}
