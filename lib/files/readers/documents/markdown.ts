// The converter's model of a document as Markdown. Its own Markdown drops pictures silently and leaves merged cells
// empty. A model reads this and nothing renders it, so nothing is escaped.
import type { Block, CellSlot, Document, Inline, List, Table } from "@firecrawl/anydoc-wasm";
import { oneLine } from "../../../util/text.ts";

/** A longer cell is a remark across the table, which is of no use in each of its columns. */
const LONGEST_REPEATED = 200;

export const PICTURE = "[Picture, not shown";

/** The first row is the header. */
export function markdownTable(rows: string[][]): string {
  const cellOf = (text: string): string =>
    text
      .trim()
      .replaceAll("|", "\\|")
      .replace(/\s*[\r\n]\s*/g, "<br>");
  const [header = [], ...body] = rows;
  return [header, header.map(() => "---"), ...body].map((row) => `| ${row.map(cellOf).join(" | ")} |`).join("\n");
}

const marksOf = ({ style }: Inline): string =>
  style?.code ? "`" : `${style?.strike ? "~~" : ""}${style?.bold ? "**" : ""}${style?.italic ? "*" : ""}`;

function inlineText(inline: Inline): string {
  const { kind, text = "", target, alt } = inline;
  if (kind === "link") {
    const words = inlinesText(inline.content);
    // In a book, a note's mark is a link, which must not become one more digit of a number.
    if (target?.kind === "anchor" && /^(\d{1,3}|[ivx]{1,4})$/.test(words)) return `[${words}]`;
    return target?.kind === "external" && target.value !== words ? `[${words}](${target.value})` : words;
  }
  if (kind === "image") return `${PICTURE}${alt?.trim() ? `: ${oneLine(alt)}` : ""}]`;
  if (kind === "noteRef") return `[^${inline.noteId}]`;
  if (kind === "math") return `$${text}$`;
  if (kind === "checkbox") return inline.checked ? "[x] " : "[ ] ";
  return kind === "lineBreak" ? "\n" : text;
}

function inlinesText(inlines: Inline[] = []): string {
  const spans: { marks: string; text: string }[] = [];
  for (const inline of inlines) {
    const [last, marks, text] = [spans.at(-1), marksOf(inline), inlineText(inline)];
    if (last?.marks === marks) last.text += text;
    else if (text) spans.push({ marks, text });
  }
  const marked = ({ marks, text }: (typeof spans)[number]): string =>
    marks ? text.replace(/\S(.*\S)?/s, (words) => marks + words + [...marks].reverse().join("")) : text;
  return spans.map(marked).join("");
}

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

function roman(number: number): string {
  const [digits, value] = ROMAN.find(([, worth]) => worth <= number) ?? [];
  return value ? digits + roman(number - value) : "";
}

/** Texts refer to "clause b" and "part iv", so an item keeps the label that it has on the page. */
function labelOf(marker: List["marker"], number: number): string {
  if (marker === "bullet") return "-";
  if (marker === "decimal" || number < 1 || number > 3999) return `${number}.`;
  const letter = String.fromCharCode(97 + ((number - 1) % 26));
  const label = marker.endsWith("Roman") ? roman(number) : letter.repeat(Math.ceil(number / 26));
  return `${marker.startsWith("upper") ? label.toUpperCase() : label}.`;
}

function listText({ marker, start, items }: List): string {
  const lines = items.map(({ blocks, markerLabel }, index) => {
    const label = markerLabel ?? labelOf(marker, start + index);
    return `${label} ${blocksText(blocks, "\n").replaceAll("\n", `\n${" ".repeat(label.length + 1)}`)}`;
  });
  return lines.join("\n");
}

/** A merged cell is repeated in each place that it covers, so that every value stays under its heading. */
function tableText({ grid, kind }: Table): string {
  const own = grid.map((row) => row.map(({ cell }) => blocksText(cell?.blocks)));
  if (kind === "layout") return own.flat().filter(Boolean).join("\n\n");
  function covering({ originRow = 0, originCol = 0 }: CellSlot): string {
    const text = own[originRow]?.[originCol] ?? "";
    // An amount must not be counted twice.
    return text && (text.length > LONGEST_REPEATED || !/\p{L}/u.test(text)) ? "(merged)" : text;
  }
  return markdownTable(grid.map((row, y) => row.map((slot, x) => (slot.cell ? (own[y]?.[x] ?? "") : covering(slot)))));
}

function blockText({ kind, level = 1, content, list, table, blocks, lang = "", text = "" }: Block): string {
  if (list) return listText(list);
  if (table) return tableText(table);
  if (kind === "blockQuote") return blocksText(blocks).replace(/^(?=.)/gm, "> ");
  if (kind === "codeBlock") return `\`\`\`${lang}\n${text.trimEnd()}\n\`\`\``;
  if (kind === "math") return `$$${text}$$`;
  if (kind === "rule") return "---";
  const words = inlinesText(content).trim();
  // A slide's number may have had to pass as its title.
  const isHeading = kind === "heading" && words && !/^\[Slide \d+(: hidden)?\]$/.test(words);
  return isHeading ? `${"#".repeat(level)} ${oneLine(words)}` : words;
}

const blocksText = (blocks: Block[] = [], between = "\n\n"): string =>
  blocks.map(blockText).filter(Boolean).join(between);

export function markdownOf({ blocks, notes }: Document, isPresentation: boolean): string {
  // The converter gives a slide's notes as a quotation, and a slide has no other.
  const body = blocks.map((block) =>
    isPresentation && block.kind === "blockQuote" ? `Speaker notes:\n${blockText(block)}` : blockText(block),
  );
  const ends = notes.map(({ id, blocks: content }) => `[^${id}]: ${blocksText(content, "\n")}`);
  return [...body, ...ends].filter(Boolean).join("\n\n");
}
