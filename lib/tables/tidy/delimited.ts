// CSV and its kin into rows of text. Papa Parse splits them, but its own guess at the delimiter is misled by a title.
import Papa from "papaparse";
import { commonest, type Grid } from "./grid.ts";

/** The earlier wins a tie, as it is the less likely to be part of a value. */
const DELIMITERS = ["\t", ";", "|", ","];

/** A spreadsheet would run such a text as a formula, unless an apostrophe stands before it. */
export const LIKE_A_FORMULA = /^'*\s*[=+\-@]/;

/** Around a table that was copied out of a chat. */
const CODE_FENCE = /^```\w*\n|\n```\s*$/g;

function delimiterOf(text: string): string {
  const start = text.slice(0, 200_000);
  // One column of amounts such as 12,50 under its name.
  if (/^[^,\n]*\p{L}[^,\n]*(\n+-?[\d.]+(,\d+)?)+\n*$/u.test(start.split("\n", 200).join("\n"))) return ";";
  const scores = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(start, { delimiter, newline: "\n", preview: 200, skipEmptyLines: true });
    const widths = data.map((row) => row.length);
    const usual = commonest(widths.filter((width) => width > 1));
    const agreeing = widths.filter((width) => width === usual).length;
    // In a single column of text, a few commas are only commas.
    return widths[0] === 1 && agreeing < widths.filter((width) => width === 1).length / 2 ? 0 : agreeing;
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ",";
}

/** People type `a, "b"`, where the quotes would otherwise count as text. */
function closeUpQuotes(text: string, delimiter: string): string {
  if (!text.includes(`${delimiter} "`)) return text;
  return text.replace(new RegExp(`(^|[${delimiter}]) *("[^"]*(?:""[^"]*)*") *(?=[${delimiter}]|$)`, "gm"), "$1$2");
}

/** Without the marks that tell a spreadsheet that this is text. */
function plain(field: string): string {
  if (field[0] === "'" && LIKE_A_FORMULA.test(field)) return field.slice(1);
  return (field[0] === "=" && /^="([^"]*)"$/.exec(field)?.[1]) || field.trim();
}

/** Row by row, so that no second copy of the table is held. */
function split(text: string, options: { delimiter: string; fastMode?: boolean }): { grid: Grid; brokenRow?: number } {
  const grid: Grid = [];
  let brokenRow: number | undefined;
  Papa.parse<string[]>(text, {
    ...options,
    newline: "\n",
    step({ data, errors }) {
      grid.push(data.map(plain));
      if (errors.length > 0) brokenRow ??= grid.length;
    },
  });
  return { grid, brokenRow };
}

export function readDelimited(saved: string): { grid: Grid; delimiter: string } {
  const text = saved.replace(/\r\n?/g, "\n").replace(CODE_FENCE, "\n");
  const delimiter = delimiterOf(text);
  const { grid, brokenRow } = split(closeUpQuotes(text, delimiter), { delimiter });
  if (brokenRow === undefined) return { grid, delimiter };
  // Many programs that write tabs never quote, so that a quotation mark is text.
  if (delimiter === "\t") return { grid: split(text, { delimiter, fastMode: true }).grid, delimiter };
  throw new Error(
    `row ${brokenRow} has a quotation mark that is not closed where its value ends. Close it, or double it.`,
  );
}
