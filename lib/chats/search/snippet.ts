import type { Snippet } from "../../protocol/chats.ts";
import { fold, formsOf, type Term, type Word, wordsOf } from "./tokens.ts";

type Span = { start: number; end: number };

/** Little enough that the first match shows on a phone. */
const LEAD_IN = 30;
const SNIPPET_LENGTH = 200;

/** The folded text, and for each of its units and its end, the place in the original. */
function foldWithPlaces(text: string): { folded: string; places: number[] } {
  const places: number[] = [];
  let folded = "";
  let place = 0;
  for (const letter of text) {
    const plain = letter < "\x80" ? letter.toLowerCase() : fold(letter);
    for (let unit = 0; unit < plain.length; unit++) places.push(place);
    folded += plain;
    place += letter.length;
  }
  return { folded, places: [...places, place] };
}

function spansIn(word: Word, term: Term): Span[] {
  const from = (start: number): Span => ({ start: word.at + start, end: word.at + start + term.text.length });
  // A term is only letters and digits, which mean nothing special in a pattern.
  if (term.unspaced && !word.unspaced) return [];
  if (term.unspaced) return Array.from(word.text.matchAll(new RegExp(term.text, "g")), (match) => from(match.index));
  const form = formsOf(word.text).find((form) => (term.open ? form.startsWith(term.text) : form === term.text));
  return form ? [from(word.text.length - form.length)] : [];
}

/** Where the terms stand in the text, in order. Nothing if one is missing: the index knows only pairs of letters. */
export function findTerms(text: string, terms: Term[]): Span[] | undefined {
  const { folded, places } = foldWithPlaces(text);
  const words = wordsOf(folded);
  const found = terms.map((term) => words.flatMap((word) => spansIn(word, term)));
  if (found.some((spans) => spans.length === 0)) return undefined;
  const placeOf = (unit: number): number => places[unit] ?? text.length;
  // A match may end inside a letter that folds to several, as ß does.
  const placeAfter = (unit: number): number =>
    places[unit] === places[unit - 1] ? placeAfter(unit + 1) : placeOf(unit);
  return found
    .flat()
    .map(({ start, end }) => ({ start: placeOf(start), end: placeAfter(end) }))
    .sort((a, b) => a.start - b.start);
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
