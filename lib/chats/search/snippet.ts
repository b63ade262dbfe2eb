import type { Snippet } from "../../protocol/chats.ts";
import { type Span, spansOfTerms } from "../../util/search-spans.ts";
import type { Term } from "../../util/search-tokens.ts";

/** Little enough that the first match shows on a phone. */
const LEAD_IN = 30;
const SNIPPET_LENGTH = 200;

/** Where the terms stand in the text, in order. Nothing if one is missing: the index knows only pairs of letters. */
export function findTerms(text: string, terms: Term[]): Span[] | undefined {
  const found = spansOfTerms(text, terms);
  return found.some((spans) => spans.length === 0) ? undefined : found.flat().sort((a, b) => a.start - b.start);
}

export function mark(text: string, spans: Span[], from = 0, to = text.length): Snippet {
  const pieces: Snippet = [];
  let at = from;
  const take = (end: number, match: boolean): void => {
    if (Math.min(end, to) <= at) return;
    pieces.push({ text: text.slice(at, Math.min(end, to)), match });
    at = end;
  };
  for (const { start, end } of spans) {
    take(start, false);
    take(end, true);
  }
  take(to, false);
  return pieces;
}

const wholeLetter = (text: string, at: number): number => (/[\udc00-\udfff]/.test(text[at] ?? "") ? at + 1 : at);

/** The stretch that holds the most different matches. */
export function snippetOf(text: string, spans: Span[]): Snippet {
  const candidates = spans.slice(0, 200);
  const variety = candidates.map(({ start }) => {
    const near = candidates.filter((span) => span.start >= start && span.end <= start + SNIPPET_LENGTH / 2);
    return new Set(near.map((span) => text.slice(span.start, span.end).toLowerCase())).size;
  });
  const first = candidates[variety.indexOf(Math.max(...variety))]?.start ?? 0;
  const earliest = Math.max(0, first - LEAD_IN);
  const space = text.indexOf(" ", earliest);
  const from = earliest > 0 && space >= 0 && space < first ? space + 1 : wholeLetter(text, earliest);
  const to = Math.min(text.length, wholeLetter(text, from + SNIPPET_LENGTH));
  const ellipsis = (cut: boolean): Snippet => (cut ? [{ text: "…", match: false }] : []);
  return [...ellipsis(from > 0), ...mark(text, spans, from, to), ...ellipsis(to < text.length)];
}
