// Models do not escape the bars of `a | b` or $|x|$ in a table, and GFM drops the cells that then seem too many.
// Such bars are hidden while the text is split into blocks and cells, and put back afterwards.
import type { MarkdownIt, StateCore } from "markdown-it";

/** The parser has replaced this character by then, so the text has none of its own. */
const HIDDEN = "\0";
const BAR = /(?<!\\)\|/g;
const CODE_OR_FORMULA = /`[^`]+`|\$(?![\s$])[^$]+(?<!\s)\$(?!\d)|\\\((?:(?!\\\().)+?\\\)/g;

const isRuleUnderHeader = (line: string): boolean => /^[\s>|:-]+$/.test(line) && /-/.test(line) && /\|/.test(line);

function cellsOf(row: string): string[] {
  const inner = row.replace(/^[\s>]*\|?/, "").trimEnd();
  return inner.replace(/(?<!\\)\|$/, "").split(BAR);
}

function fit(row: string, columns: number): string {
  if (cellsOf(row).length <= columns) return row;
  const hidden = row.replace(CODE_OR_FORMULA, (span) => span.replace(BAR, HIDDEN));
  // Cells that are still too many join the last one.
  const surplus = cellsOf(hidden).slice(columns - 1);
  if (!surplus.slice(1).join("").trim()) return hidden;
  const at = hidden.lastIndexOf(surplus.join("|"));
  return hidden.slice(0, at) + surplus.join(HIDDEN) + hidden.slice(at + surplus.join("|").length);
}

function hideBars(state: StateCore): void {
  if (!state.src.includes("|")) return;
  let columns = 0;
  const lines = state.src.split("\n").map((line, at, all) => {
    const next = all[at + 1] ?? "";
    if (!line.trim()) columns = 0;
    else if (isRuleUnderHeader(next)) columns = cellsOf(next).length;
    return columns > 0 ? fit(line, columns) : line;
  });
  state.src = lines.join("\n");
}

function showBars(state: StateCore): void {
  if (!state.src.includes(HIDDEN)) return;
  state.src = state.src.replaceAll(HIDDEN, "|");
  for (const token of state.tokens) {
    token.content = token.content.replaceAll(HIDDEN, "|");
    if (typeof token.meta?.tex === "string") token.meta.tex = token.meta.tex.replaceAll(HIDDEN, "|");
  }
}

export function tableBars({ core }: MarkdownIt): void {
  core.ruler.before("block", "hide_bars", hideBars);
  core.ruler.before("inline", "show_bars", showBars);
}
