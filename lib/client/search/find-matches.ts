// Where a search's words stand in a turn as it is drawn.
import { type Span, spansOfTerms } from "../../util/search-spans.ts";
import { fold, termsOf } from "../../util/search-tokens.ts";
import type { Hit } from "./wanted-hit.ts";

/** Controls, labels for screen readers, and what search does not read: reasoning and calls. */
const NOT_SEARCHED = "button, .sr-only, details, math";
const BLOCKS = "p, li, td, th, pre, h1, h2, h3, h4, h5, h6, div";

type Piece = { node: Node; at: number };

/** A word can run over several nodes, as in highlighted code, but not over the end of a line or a cell. */
function textIn(root: Element): { text: string; pieces: Piece[] } {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT, (node) =>
    node instanceof Element && node.matches(NOT_SEARCHED) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT,
  );
  const pieces: Piece[] = [];
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Text) {
      pieces.push({ node, at: text.length });
      text += node.data;
    } else if (node instanceof Element && node.matches(`${BLOCKS}, br`)) text += "\n";
  }
  return { text, pieces };
}

/** Without what Markdown would hide or change, so that a source and its drawing can be compared. */
const lettersOf = (text: string): string => fold(text).replace(/[^\p{L}\p{N}]/gu, "");

/** Of several matches, the one that the result showed: the most of its surroundings are in the snippet. */
export function closestToSnippet(text: string, spans: Span[], snippet: string): Span | undefined {
  const shown = lettersOf(snippet);
  const isShown = (from: number, to: number): boolean => shown.includes(lettersOf(text.slice(Math.max(0, from), to)));
  const scores = spans.map(
    ({ start, end }) =>
      [4, 8, 16, 32, 64, 128].flatMap((by) => [isShown(start - by, end), isShown(start, end + by)]).filter(Boolean)
        .length,
  );
  return spans[scores.indexOf(Math.max(...scores))];
}

/** One letter can match thousands of times in a long answer. */
const MOST_MATCHES = 2000;

export function findMatches(turn: Element, { query, snippet }: Hit): { all: Range[]; chosen?: Range } {
  const { text, pieces } = textIn(turn);
  const spans = spansOfTerms(text, termsOf(query))
    .flat()
    .sort((a, b) => a.start - b.start)
    .slice(0, MOST_MATCHES);
  function rangeOf({ start, end }: Span): Range {
    const range = new Range();
    const first = pieces.findLast(({ at }) => at <= start);
    const last = pieces.findLast(({ at }) => at < end);
    if (first) range.setStart(first.node, start - first.at);
    if (last) range.setEnd(last.node, end - last.at);
    return range;
  }
  const chosen = closestToSnippet(text, spans, snippet);
  return { all: spans.map(rangeOf), chosen: chosen && rangeOf(chosen) };
}
