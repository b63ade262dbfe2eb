import Papa from "papaparse";

/** `numeric` says which columns hold only numbers. */
export type TableText = { header: string[]; rows: string[][]; numeric: boolean[] };

/** A spreadsheet would run text that starts like a formula. A number's sign is no such start. */
const asText = (cell: string): string => cell.replace(/^[=+\-@\t\r]/, "'$&");

export function delimited({ header, rows, numeric }: TableText, delimiter: string): string {
  const body = rows.map((row) => row.map((cell, at) => (numeric[at] ? cell : asText(cell))));
  return Papa.unparse([header.map(asText), ...body], { delimiter, newline: "\n" });
}
