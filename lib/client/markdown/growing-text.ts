// Markdown that is still being written. Finished blocks are never read again, so a token costs the same at the end of
// a long answer as at its start.
import type { Token, Tokens } from "marked";
import { lex } from "./lexer.ts";

/** The finished items or rows of a list or table that is still growing. */
type Head = Tokens.List | Tokens.Table;

export type GrowingText = {
  text: string;
  finished: Token[];
  /** The source of the blocks that may yet change, without what is in `head`. */
  tail: string;
  head?: Head;
  open: Token[];
};

export const NO_TEXT: GrowingText = { text: "", finished: [], tail: "", open: [] };

const LONGEST_OPEN_RUN = 8;
const OPENING_FENCE = /^(`{3,}|~{3,})([^\n`]*)\n/;

const isList = (token: Token | undefined): token is Tokens.List => token?.type === "list";
const isTable = (token: Token | undefined): token is Tokens.Table => token?.type === "table";
const sourceOf = (tokens: { raw: string }[]): string => tokens.map((token) => token.raw).join("");

function lexTail(tail: string): Token[] {
  const [opening, fence, lang = ""] = OPENING_FENCE.exec(tail) ?? [];
  if (!opening || !fence || tail.includes(fence, opening.length)) return lex(tail, true);
  return [{ type: "code", raw: tail, lang: lang.trim(), text: tail.slice(opening.length).replace(/\n$/, "") }];
}

function rejoin(head: Head | undefined, token: Token): Token {
  if (isList(head) && isList(token)) return { ...head, raw: token.raw, items: [...head.items, ...token.items] };
  if (isTable(head) && isTable(token)) return { ...head, raw: token.raw, rows: [...head.rows, ...token.rows] };
  return token;
}

/** A block's first line can still turn out to belong to the block before: "2" becomes "2. item". */
function countFinished(tokens: Token[]): number {
  const blocks = tokens.flatMap((token, at) => (token.type === "space" ? [] : [at]));
  const last = blocks.at(-1) ?? 0;
  return sourceOf(tokens.slice(last)).includes("\n") ? last : (blocks.at(-2) ?? 0);
}

/** Moves all but the last two items or rows of a long list or table out of the tail. */
function shorten(state: GrowingText, lexed: Token | undefined): GrowingText {
  const [whole] = state.open;
  if (isList(lexed) && isList(whole) && lexed.items.length > LONGEST_OPEN_RUN) {
    const done = sourceOf(lexed.items.slice(0, -2));
    if (!state.tail.startsWith(done)) return state;
    return { ...state, tail: state.tail.slice(done.length), head: { ...whole, items: whole.items.slice(0, -2) } };
  }
  if (isTable(lexed) && isTable(whole) && lexed.rows.length > LONGEST_OPEN_RUN) {
    const lines = state.tail.split("\n");
    const tail = [...lines.slice(0, 2), ...lines.slice(lexed.rows.length)].join("\n");
    return { ...state, tail, head: { ...whole, rows: whole.rows.slice(0, -2) } };
  }
  return state;
}

export function grow(previous: GrowingText, text: string): GrowingText {
  if (text === previous.text) return previous;
  const { finished, head, ...known } = text.startsWith(previous.text) ? previous : NO_TEXT;
  const tail = known.tail + text.slice(known.text.length).replaceAll("\r", "");
  const lexed = lexTail(tail);
  const tokens = lexed.map((token, at) => (at === 0 ? rejoin(head, token) : token));

  const count = countFinished(lexed);
  const rest = count > 0 ? sourceOf(lexed.slice(count)) : tail;
  // The lexer's `raw` is not always the source to the letter. Then nothing is cut off this time.
  if (count > 0 && tail.endsWith(`\n${rest}`)) {
    return { text, finished: [...finished, ...tokens.slice(0, count)], tail: rest, open: tokens.slice(count) };
  }
  return shorten({ text, finished, tail, head, open: tokens }, lexed[0]);
}
