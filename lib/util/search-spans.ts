// Where the terms of a search stand in a text. The server cuts snippets by it, and the page marks matches.
import { fold, formsOf, type Term, type Word, wordsOf } from "./search-tokens.ts";

export type Span = { start: number; end: number };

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

/** For each term, where it stands in the text. */
export function spansOfTerms(text: string, terms: Term[]): Span[][] {
  const { folded, places } = foldWithPlaces(text);
  const words = wordsOf(folded);
  const placeOf = (unit: number): number => places[unit] ?? text.length;
  // A match may end inside a letter that folds to several, as ß does.
  const placeAfter = (unit: number): number =>
    places[unit] === places[unit - 1] ? placeAfter(unit + 1) : placeOf(unit);
  return terms.map((term) =>
    words
      .flatMap((word) => spansIn(word, term))
      .map(({ start, end }) => ({ start: placeOf(start), end: placeAfter(end) })),
  );
}
