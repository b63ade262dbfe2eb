import { Tokenizer, type TokenizerObject } from "marked";

const BAR = /(?<!\\)\|/g;
const CODE_OR_FORMULA = /`[^`]+`|\$(?!\s)[^$]+(?<!\s)\$(?!\d)|\\\(.+?\\\)/g;

const cellsIn = (row: string): number =>
  row
    .trim()
    .replace(/^\||\|$/g, "")
    .split(BAR).length;

/** Models do not escape the bars of `a | b` or $|x|$ in a table, and GFM drops the cells that then seem too many. */
export const tableWithBars: TokenizerObject["table"] = function (source) {
  if (!/^.*\n.*\|/.test(source)) return false;
  const [raw] = this.rules.block.table.exec(source) ?? [];
  if (!raw) return undefined;
  const rows = raw.split("\n");
  const columns = cellsIn(rows[1] ?? "");
  const escaped = rows.map((row) =>
    cellsIn(row) > columns ? row.replace(CODE_OR_FORMULA, (span) => span.replace(BAR, "\\|")) : row,
  );
  const table = Tokenizer.prototype.table.call(this, escaped.join("\n"));
  return table && { ...table, raw: raw.trimEnd() };
};
