/** A number is one that a workbook stored as such. */
export type GridValue = string | number | undefined;

/** A file's rows as they were saved: with any title, blank rows and totals. */
export type Grid = GridValue[][];

export const isFilled = (value: GridValue): value is string | number => value !== undefined && value !== "";

/** For a note, which must stay short whatever the file holds. */
export function quoted(value: GridValue | GridValue[]): string {
  const text = [value].flat().filter(isFilled).join(", ").replace(/\s+/g, " ");
  return `“${text.length > 60 ? `${text.slice(0, 60).toWellFormed()}…` : text}”`;
}

/** The greater wins a tie. */
export function commonest(numbers: number[]): number {
  const counts = new Map<number, number>();
  for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
  return [...counts].sort(([a, ofA], [b, ofB]) => ofB - ofA || b - a)[0]?.[0] ?? 0;
}
