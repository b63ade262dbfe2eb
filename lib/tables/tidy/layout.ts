// Finds the table in a file that was laid out for people: under a title, with blank rows, above a total and footnotes.
import { kindOf } from "./columns.ts";
import { commonest, type Grid, type GridValue, isFilled, quoted } from "./grid.ts";

export type Layout = {
  /** Empty if the table has none. */
  header: GridValue[];
  /** The rows of data, by their number in the file, from 1. */
  rowNumbers: number[];
  notes: string[];
};

const TOTAL =
  /^((grand |sub-?)?totals?|totale|totaal|sum|(gesamt|zwischen)?summe|gesamt|insgesamt|итого|合计|合計):?$/i;
const ROWS_OF_A_TITLE = 30;

const filledIn = (row: GridValue[]): number => row.filter(isFilled).length;
const isYear = (value: GridValue): boolean => /^(19|20)\d\d$/.test(String(value));
const isWords = (row: GridValue[]): boolean => row.filter(isFilled).every((value) => kindOf(value) === "text");

/** A label, and nothing else but numbers. */
function isTotal(row: GridValue[]): boolean {
  if (!TOTAL.test(String(row.find(isFilled)))) return false;
  const [, ...rest] = row.filter(isFilled);
  return rest.length > 0 && rest.every((value) => kindOf(value) === "number");
}

/** Years can head columns. Other numbers and dates cannot, if more of their kind stand below them. */
function isData(row: GridValue[], next: GridValue[]): boolean {
  const kinds = Array.from(row, kindOf);
  const isLikeNext = kinds.every((kind, at) => kind === "empty" || [kind, "empty"].includes(kindOf(next[at])));
  const isFigure = (kind: string, at: number): boolean =>
    (kind === "date" || kind === "number") && !isYear(row[at]) && isFilled(next[at]);
  return isLikeNext && kinds.some(isFigure) && isFilled(row[next.findIndex(isFilled)]);
}

/** Such as "kg" and "[€]": no label, and words only where figures follow. */
function isUnits(row: GridValue[], next: GridValue[]): boolean {
  const hasWordOverFigure = (value: GridValue, at: number): boolean =>
    kindOf(value) === "text" && ["number", "date"].includes(kindOf(next[at]));
  const filled = row.flatMap((value, at) => (kindOf(value) === "empty" ? [] : hasWordOverFigure(value, at)));
  return filled.length > 0 && filled.every(Boolean) && filledIn(next) > 1;
}

/** Among the rows that are not blank, the place of the first that belongs to the table. */
function startOf(rows: Grid, numbers: number[], width: number): number {
  const isWide = (row: GridValue[]): boolean =>
    filledIn(row) >= Math.max(Math.min(2, width), width / 2) ||
    (width === 2 && !isFilled(row[0]) && !isFilled(rows.at(-1)?.[2]));
  const isFullHeader = (row: GridValue[]): boolean =>
    filledIn(row) >= width && isWords(row.filter((value) => !isYear(value)));
  const first = Math.max(0, rows.slice(0, ROWS_OF_A_TITLE).findIndex(isWide));
  // A title can be as wide as the table ("Exported", "2026-04-01"). Then names follow it, and figures follow them.
  const later = rows.slice(0, ROWS_OF_A_TITLE).findIndex((row, at) => {
    const next = rows[at + 1];
    if (at <= first || !next || filledIn(row) < width || !isWords(row) || isWords(next)) return false;
    if (rows.slice(0, at).some((above) => String(above) === String(row))) return false;
    const followsGap = (numbers[at] ?? 0) - (numbers[at - 1] ?? 0) > 1;
    return !rows.slice(first, at).some(isFullHeader) ? at - first < 10 : followsGap && at - first < 2;
  });
  return later < 0 ? first : later;
}

export function findLayout(grid: Grid): Layout {
  const rowAt = (number = 0): GridValue[] => grid[number - 1] ?? [];
  const listed = (numbers: number[]): string => {
    const first = numbers.slice(0, 3).map((number) => `row ${number} (${quoted(rowAt(number))})`);
    return first.join(", ") + (numbers.length > 3 ? ` and ${numbers.length - 3} more` : "");
  };
  const notes: string[] = [];
  const note = (words: string, numbers: number[]): void => {
    if (numbers.length > 0) notes.push(`${words}: ${listed(numbers)}.`);
  };

  const numbers = grid.flatMap((row, index) => (row.some(isFilled) ? index + 1 : []));
  const top = numbers.slice(0, 200).map(rowAt);
  const counts = top.map(filledIn);
  const width = commonest(counts.filter((count) => count > 1)) || 1;
  note("Left out above the header", numbers.splice(0, startOf(top, numbers, width)));

  const hasHeader = !isData(rowAt(numbers[0]), rowAt(numbers[1]));
  const header = hasHeader ? rowAt(numbers.shift()) : [];
  if (!hasHeader) notes.push("The first row looks like data, so the columns are named by their places.");

  if (hasHeader && isUnits(rowAt(numbers[0]), rowAt(numbers[1]))) note("Left out as units", numbers.splice(0, 1));

  // A footnote is a lone text, set apart from the table.
  const isLoneText = (number: number): boolean => filledIn(rowAt(number)) === 1 && isWords(rowAt(number));
  const end = numbers.findLastIndex((number) => !isLoneText(number));
  const isApart = (numbers[end + 1] ?? 0) - (numbers[end] ?? 0) > 1 || isTotal(rowAt(numbers[end]));
  if (width > 1 && end >= 0 && isApart) note("Left out below the table", numbers.splice(end + 1));
  if (numbers.length > 2 && isTotal(rowAt(numbers.at(-1)))) note("Left out as a total", numbers.splice(-1));

  const isHeader = (row: GridValue[]): boolean =>
    width > 1 && hasHeader && header.every((name, at) => row[at] === name);
  const isUnnamed = (value: GridValue, at: number): boolean => hasHeader && at >= header.length && isFilled(value);
  const rowNumbers = numbers.filter((number) => !isHeader(rowAt(number)));
  const where = (test: (row: GridValue[]) => boolean): number[] => numbers.filter((number) => test(rowAt(number)));
  note("Left out for repeating the header", where(isHeader));
  note("Kept, though it may be a total that sums would count twice", where(isTotal));
  note(
    "More values than the header has names, so they may be in the wrong columns",
    where((row) => row.some(isUnnamed)),
  );
  return { header, rowNumbers, notes };
}
