// Finds formulas between $…$, $$…$$, \(…\) and \[…\], and in LaTeX's displayed environments.
import type { MarkdownIt, StateBlock, StateInline } from "markdown-it";
import { isFormula } from "./is-formula.ts";

/** No pattern reads past the next opener of its kind, so a text full of openers is still read only once. */
const INLINE = [
  /(\$\$)(?!\$)((?:\\.|[^\\$`]|\$(?!\$))+)\$\$(?!\$)/sy,
  /(\$)((?:\\.|[^\\$`])+)\$(?!\$)/sy,
  /(\\\()((?:\\[^()]|[^\\])+)\\\)/y,
  /(\\\[)((?:\\[^[\]]|[^\\])+)\\\]/y,
];
const OPENER = /^(?:\$\$(?!\$)|\\\[|\\begin\{((?:equation|align|alignat|gather|multline)\*?)\})/;
const MOST_LINES = 200;
const MOST_CHARACTERS = 10_000;

function inlineFormula(state: StateInline, silent: boolean): boolean {
  const { src, pos } = state;
  if (src[pos] !== "$" && src[pos] !== "\\") return false;
  // A run of dollars opens a formula at its start or not at all.
  if (src[pos] === "$" && src[pos - 1] === "$" && src[pos - 2] !== "\\") return false;
  for (const pattern of INLINE) {
    pattern.lastIndex = pos;
    const [source, opener = "", tex = ""] = pattern.exec(src) ?? [];
    const end = pattern.lastIndex;
    if (!source || end > state.posMax || tex.length > MOST_CHARACTERS) continue;
    const before = src.slice(Math.max(0, pos - 2), pos);
    if (!isFormula(opener, { before, tex, after: src.slice(end, end + 3) })) continue;
    const display = opener === "$$" || opener === "\\[";
    if (!silent) Object.assign(state.push("math", "", 0), { content: source, meta: { tex: tex.trim(), display } });
    state.pos = end;
    return true;
  }
  return false;
}

const lineAt = (state: StateBlock, line: number): string =>
  state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]).trimEnd();

/** A formula on lines of its own is a block, or a line of it that starts with "-" would become a list. */
function blockFormula(state: StateBlock, first: number, end: number, silent: boolean): boolean {
  const opening = lineAt(state, first);
  const [opener, environment] = OPENER.exec(opening) ?? [];
  if (!opener) return false;
  const closer = environment ? `\\end{${environment}}` : opener.replace("[", "]");
  const standsAlone = opening === opener || environment !== undefined;

  const lines = [opening.slice(opener.length)];
  let next = first + 1;
  for (; !lines.at(-1)?.includes(closer) && next < end; next++) {
    const leaves = state.isEmpty(next) ? !standsAlone : (state.sCount[next] ?? 0) < state.blkIndent;
    if (leaves || lines.length > MOST_LINES) return false;
    lines.push(lineAt(state, next));
  }
  const rest = lines.join("\n");
  const content = opener + rest;
  const closerAt = rest.indexOf(closer);
  const tex = environment ? content : rest.slice(0, closerAt);

  if (closerAt < 0) {
    if (!standsAlone || !state.env.growing) return false;
  } else {
    if (closerAt + closer.length < rest.length || tex.length > MOST_CHARACTERS) return false;
    if (!environment && !isFormula(opener, { before: "", tex, after: "" })) return false;
  }
  if (silent) return true;
  // A formula that is still being written is shown as its source.
  const token = state.push(closerAt < 0 ? "verbatim" : "math", "", 0);
  Object.assign(token, { content, map: [first, next], meta: { tex: tex.trim(), display: true } });
  state.line = next;
  return true;
}

export function maths({ inline, block }: MarkdownIt): void {
  inline.ruler.before("escape", "math", inlineFormula);
  block.ruler.before("fence", "math", blockFormula, { alt: ["paragraph"] });
}
