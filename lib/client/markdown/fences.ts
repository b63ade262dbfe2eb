import type { MarkdownIt, StateCore, Token } from "markdown-it";

/**
 * In a list, models indent a fence with spaces but often leave a line that begins with a tab as it is. CommonMark
 * takes that tab for the list's indentation, and a Makefile that was copied from it would not run.
 */
function keepTabs(code: string[], source: string[], indent: number): string[] {
  return code.map((line, at) => {
    const margin = /^[ >]*(?=\t)/.exec(source[at] ?? "")?.[0];
    return margin !== undefined && margin.length < indent ? (source[at] ?? "").slice(margin.length) : line;
  });
}

function finish(fence: Token, [opening = "", ...source]: string[], growing: boolean): void {
  const margin = opening.slice(0, opening.indexOf(fence.markup));
  const code = fence.content ? fence.content.replace(/\n$/, "").split("\n") : [];
  if (code.length === source.length) fence.meta = { unclosed: " ".repeat(margin.length) + fence.markup, growing };
  if (margin && !margin.includes("\t")) fence.content = `${keepTabs(code, source, margin.length).join("\n")}\n`;
}

/** Keeps the tabs of fenced code, and notes which blocks have no closing fence. */
export function fences(parser: MarkdownIt): void {
  parser.core.ruler.after("block", "fences", ({ src, tokens, env }: StateCore) => {
    const blocks = tokens.filter(({ type }) => type === "fence");
    const lines = blocks.length > 0 ? src.split("\n") : [];
    for (const fence of blocks) finish(fence, lines.slice(...(fence.map ?? [])), env.growing === true);
  });
}
