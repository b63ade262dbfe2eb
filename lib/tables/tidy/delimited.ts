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

export function readDelimited(saved: string): { grid: Grid; delimiter: string } {
  const text = saved.replace(/\r\n?/g, "\n").replace(CODE_FENCE, "\n");
  const delimiter = delimiterOf(text);
  const options = { delimiter, newline: "\n", transform: plain } as const;
  const { data, errors } = Papa.parse<string[]>(closeUpQuotes(text, delimiter), options);
  const [broken] = errors;
  if (!broken) return { grid: data, delimiter };
  // Many programs that write tabs never quote, so that a quotation mark is text.
  if (delimiter === "\t") return { grid: Papa.parse<string[]>(text, { ...options, fastMode: true }).data, delimiter };
  throw new Error(
    `row ${(broken.row ?? 0) + 1} has a quotation mark that is not closed where its value ends. Close it, or double it.`,
  );
}
