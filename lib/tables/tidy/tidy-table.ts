import { type Column, habitsOf, typeColumn } from "./columns.ts";
import { type Grid, type GridValue, isFilled } from "./grid.ts";
import { findLayout } from "./layout.ts";
import type { DecimalMark } from "./numbers.ts";

export type TidyTable = { columns: Column[]; rowCount: number; notes: string[] };

/** SQL tells names apart by more than their case. */
function distinctName(given: GridValue, place: number, taken: Set<string>): string {
  const name =
    String(given ?? "")
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim()
      .normalize() || `column${place}`;
  let free = name;
  for (let number = 2; taken.has(free.toLowerCase()); number++) free = `${name}_${number}`;
  taken.add(free.toLowerCase());
  return free;
}

/** Named and typed columns out of rows as they were saved. `mark` decides a number such as 1.234 if nothing else does. */
export function tidyTable(grid: Grid, mark: DecimalMark): TidyTable {
  const { header, rowNumbers, notes } = findLayout(grid);
  const used = new Set<number>();
  const markUsed = (value: GridValue, at: number): unknown => isFilled(value) && used.add(at);
  header.forEach(markUsed);
  for (const number of rowNumbers) grid[number - 1]?.forEach(markUsed);
  const places = [...used].sort((a, b) => a - b);
  const values = places.map((at) => rowNumbers.map((number) => grid[number - 1]?.[at]));
  const habits = habitsOf(values, mark);
  const taken = new Set<string>();
  const columns = places.map((at, index) =>
    typeColumn(distinctName(header[at], index + 1, taken), values[index] ?? [], rowNumbers, habits),
  );
  return { columns, rowCount: rowNumbers.length, notes: [...notes, ...columns.flatMap((column) => column.notes)] };
}
