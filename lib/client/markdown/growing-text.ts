// Markdown that is still being written. Finished blocks are never read again, so a token costs the same at the end of
// a long answer as at its start.
import { parse } from "./parse.ts";
import { leaf, type Node } from "./tree.ts";

export type GrowingText = {
  text: string;
  finished: Node[];
  /** The source of the blocks that may yet change, without what is in `head`. */
  tail: string;
  /** A list or table that is still growing, with its finished items or rows. */
  head?: Node;
  open: Node[];
};

export const NO_TEXT: GrowingText = { text: "", finished: [], tail: "", open: [] };

const LONGEST_OPEN_RUN = 8;
const OPENING_FENCE = /^(`{3,}|~{3,})([^\n`]*)\n/;
const LONGEST_LIST_MARKER = 12;

/** The parser gives a footnote no line of its own. */
const lineOf = (node: Node | undefined): number | undefined => node?.line ?? node?.children[0]?.line;

function rejoin(head: Node | undefined, node: Node): Node {
  if (head?.type !== node.type) return node;
  return { ...head, children: [...head.children, ...node.children.slice(node.type === "table" ? 1 : 0)] };
}

/** A block's start can still turn out to belong to the block before: "2" becomes "2. item". */
function countFinished(blocks: Node[], lines: string[]): number {
  const start = lineOf(blocks.at(-1)) ?? 0;
  const source = lines.slice(start);
  const standsApart = lines[start - 1] === "" && source.join("").length > LONGEST_LIST_MARKER;
  return blocks.length - (standsApart || source.length > 2 ? 1 : 2);
}

/** Moves all but the last two items or rows of a long list or table out of the tail. */
function shorten(state: GrowingText, parsed: Node | undefined, lines: string[]): GrowingText {
  const [whole] = state.open;
  if (!whole || !parsed || !/_list$|^table$/.test(parsed.type)) return state;
  if (parsed.children.length <= LONGEST_OPEN_RUN) return state;
  const header = parsed.type === "table" ? lines.slice(parsed.line).slice(0, 2) : [];
  const tail = [...header, ...lines.slice(parsed.children.at(-2)?.line)].join("\n");
  return { ...state, tail, head: { ...whole, children: whole.children.slice(0, -2) } };
}

/** Code that no fence has closed yet needs no parser, however long it is. */
function openCode(tail: string): Node | undefined {
  const [opening, fence, info = ""] = OPENING_FENCE.exec(tail) ?? [];
  if (!opening || !fence || tail.includes(fence, opening.length)) return undefined;
  return { ...leaf("fence", tail.slice(opening.length).replace(/\n$/, "")), info: info.trim(), unclosed: fence };
}

export function grow(previous: GrowingText, text: string): GrowingText {
  if (text === previous.text) return previous;
  const { finished, head, ...known } = text.startsWith(previous.text) ? previous : NO_TEXT;
  const tail = known.tail + text.slice(known.text.length).replaceAll("\r", "");
  const code = openCode(tail);
  if (code) return { text, finished, tail, open: [code] };

  const parsed = parse(tail, true);
  const blocks = parsed.map((node, at) => (at === 0 ? rejoin(head, node) : node));
  const lines = tail.split("\n");
  const count = countFinished(parsed, lines);
  const cut = count > 0 && lineOf(parsed[count]);
  if (!cut) return shorten({ text, finished, tail, head, open: blocks }, parsed[0], lines);
  const rest = lines.slice(cut).join("\n");
  return { text, finished: [...finished, ...blocks.slice(0, count)], tail: rest, open: blocks.slice(count) };
}
