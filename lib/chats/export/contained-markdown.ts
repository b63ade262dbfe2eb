// One message in a document of many. Whatever it holds, it hides nothing and cannot pass for another's turn.
import MarkdownIt from "markdown-it";
import { escaped, fenced } from "../markdown-text.ts";

/** As other programs will read the export, with HTML. */
const viewer = new MarkdownIt({ html: true });
/** As the page reads an answer, where HTML is text. */
const page = new MarkdownIt();

const linesOf = (text: string): string[] => text.trimEnd().split(/\r\n?|\n/);

/** A line's start can also make a list, a rule or an underline, and its indent a block of code. */
const literalLine = (line: string): string =>
  escaped(line.trimEnd())
    .replace(/^[ \t]+/, (indent) => "&nbsp;".repeat(indent.replaceAll("\t", "    ").length))
    .replace(/^[-+=:]|(?<=^\d+)[.)]/, "\\$&");

/** Two spaces keep a line's break. */
const literalLines = (lines: string[]): string =>
  lines
    .map(literalLine)
    .join("\n")
    .replace(/(?<=[^\n])\n(?=[^\n])/g, "  \n")
    .trim();

/** What a person typed, character for character. Only the code blocks that they fenced stay Markdown. */
export function typedAsMarkdown(text: string): string {
  const lines = linesOf(text);
  const blocks: string[] = [];
  let next = 0;
  for (const { type, level, map, content, info } of page.parse(lines.join("\n"), {})) {
    if (type !== "fence" || level > 0 || !map || !/^[\w+#-]*$/.test(info.trim())) continue;
    blocks.push(literalLines(lines.slice(next, map[0])), fenced(content, info.trim()));
    next = map[1];
  }
  return [...blocks, literalLines(lines.slice(next))].filter(Boolean).join("\n\n");
}

/** An escape, a code span or an address in angle brackets, which all stay; or else what may open a tag. */
const TAG_OR_KEPT = /\\.|(`+)(?!`)[^\n]{0,2000}?(?<!`)\1(?!`)|<https?:[^\s<>]*>|(<)(?=[a-z/!?])/gi;
const withoutTags = (line: string): string =>
  line.replace(TAG_OR_KEPT, (found, _, opening) => (opening ? "\\<" : found));

const hasHtml = (text: string): boolean =>
  viewer
    .parse(text, {})
    .flatMap((token) => [token, ...(token.children ?? [])])
    .some(({ type }) => type.startsWith("html_"));

/** An answer's own Markdown, with its HTML as text, its headings below the turn's, and an open code block closed. */
export function answerAsMarkdown(text: string): string {
  const lines = linesOf(text);
  const showsHtml = hasHtml(text);
  // A line after the text shows whether its last code block would take in what follows.
  const tokens = page.parse(`${lines.join("\n")}\n\nnext`, {});
  const code = new Set<number>();
  for (const { type, tag, markup, map } of tokens) {
    const [first, end] = map ?? [0, 0];
    if (type === "fence" || type === "code_block") for (let line = first; line < end; line++) code.add(line);
    if (type !== "heading_open" || tag > "h2") continue;
    // A heading that is made by underlining becomes a paragraph above a rule.
    if (markup.startsWith("#")) lines[first] = lines[first]?.replace("#", "###") ?? "";
    else lines[end - 1] = lines[end - 1]?.replace(/[-=]+/, "***") ?? "";
  }
  const last = tokens.at(-1);
  const closing = last?.type === "fence" ? [last.markup] : [];
  const shown = lines.map((line, index) => (showsHtml && !code.has(index) ? withoutTags(line) : line));
  const contained = [...shown, ...closing].join("\n");
  return showsHtml && hasHtml(contained) ? fenced(text, "markdown") : contained;
}
