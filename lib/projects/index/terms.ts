// The terms by which a passage is found, and which a query asks for. A change here needs every block built again.
import { stripVTControlCharacters } from "node:util";
import { stemmer as arabic } from "@orama/stemmers/arabic";
import { stemmer as english } from "@orama/stemmers/english";
import { stemmer as greek } from "@orama/stemmers/greek";
import { stemmer as russian } from "@orama/stemmers/russian";
import { fold, formsOf, type Word, wordsOf } from "../../util/search-tokens.ts";

const LONGEST_TERM = 40;

/** A word's script is certain, where its language is not. */
function stemOf(word: string): string {
  if (/^[a-z]+$/.test(word)) return english(word);
  if (/^\p{sc=Arabic}+$/u.test(word)) return arabic(word);
  return /^\p{sc=Greek}+$/u.test(word) ? greek(word) : word;
}

/** Where no space shows a word's end, each letter is taken with the next. A Chinese character is often a word alone. */
function termsOfUnspaced(text: string): string[] {
  const letters = [...text.normalize()];
  const pairs = letters.slice(1).map((letter, index) => letters[index] + letter);
  return pairs.length === 0 ? letters : [...pairs, ...letters.filter((letter) => /\p{sc=Han}/u.test(letter))];
}

function termsOfWord({ text, unspaced }: Word): string[] {
  if (unspaced) return termsOfUnspaced(text);
  return [...new Set(formsOf(text.slice(0, LONGEST_TERM).toWellFormed()).map((form) => stemOf(form) || form))];
}

function termsOfStretch(stretch: string): string[] {
  // A log's colour codes end in a letter, which would join the word after them.
  const lower = stripVTControlCharacters(stretch).normalize().toLowerCase().replaceAll("ё", "е");
  // Russian is stemmed before it is folded, which would turn the й of its endings into и.
  return wordsOf(fold(lower.replace(/[а-я]{1,40}/g, (word) => russian(word)))).flatMap(termsOfWord);
}

export type TermCounts = { counts: Map<string, number>; length: number };

/** The function that it returns remembers the words that it has met, since stemming is most of the work. */
export function termCounter(): (text: string) => TermCounts {
  const known = new Map<string, string[]>();
  return (text) => {
    const counts = new Map<string, number>();
    let length = 0;
    for (const stretch of text.split(/\s+/)) {
      let terms = known.get(stretch);
      if (!terms) {
        terms = termsOfStretch(stretch);
        if (stretch.length <= LONGEST_TERM) known.set(stretch, terms);
      }
      for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
      length += terms.length;
    }
    return { counts, length };
  };
}
