// What counts as a word, for the index and for queries alike. A change here needs the index rebuilt.

/** Scripts that put no spaces between words, and Korean, which joins particles to them. */
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"]
  .map((script) => `\\p{sc=${script}}`)
  .join("")
  .concat("\\u30fc\\u3099\\u309a"); // The long vowel and the voicing marks of kana belong to no script.
const LETTER = "[\\p{L}\\p{N}\\p{M}]";
const WORDS = new RegExp(
  `((?:(?=[${UNSPACED}])${LETTER})+)|(?:(?![${UNSPACED}])${LETTER})+|\\p{Extended_Pictographic}`,
  "gu",
);

/** Accents, the vowel points of Hebrew and Arabic, and characters that cannot be seen. */
const IGNORED =
  /[\u0300-\u036f]|(?=\p{M})[\u0591-\u05c7\u064b-\u0670]|\u0640|(?!\u200b)\p{Default_Ignorable_Code_Point}/gu;
const LOOK_ALIKES: Record<string, string> = { ß: "ss", ς: "σ", ı: "i", ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe" };

/** Arabic and Hebrew write "the", "and" and "in" as up to three letters before the word. */
const TAKES_PREFIXES = /^[\p{sc=Arabic}\p{sc=Hebrew}]/u;

const LONGEST_TOKEN = 40;
const MOST_QUERY_TOKENS = 32;

/** Without case, accents or width. It works letter by letter, so a match can be traced back to the original text. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(IGNORED, "")
    .replace(/[ßςıøłđæœ]/g, (letter) => LOOK_ALIKES[letter] ?? letter);
}

export type Word = { text: string; at: number; unspaced: boolean };

export function wordsOf(folded: string): Word[] {
  return Array.from(folded.matchAll(WORDS), (match) => ({
    text: match[0],
    at: match.index,
    unspaced: match[1] !== undefined,
  }));
}

/** A word, and what it would be without its prefixes. */
export function formsOf(word: string): string[] {
  if (!TAKES_PREFIXES.test(word)) return [word];
  return [word, ...[1, 2, 3].map((skipped) => word.slice(skipped)).filter((form) => form.length >= 3)];
}

/** Each letter with the one after it, and the last alone: so any stretch of the text can be found. */
function pairsOf(text: string): string[] {
  const letters = [...text.normalize()];
  return letters.map((letter, index) => letter + (letters[index + 1] ?? ""));
}

// Tokens hold only letters, digits and pictographs, so quoting them needs no escapes.
const quote = (token: string): string => `'${token.slice(0, LONGEST_TOKEN).toWellFormed()}'`;

/** A `tsvector` literal. */
export function toVector(text: string): string {
  const tokens = wordsOf(fold(text)).flatMap((word) => (word.unspaced ? pairsOf(word.text) : formsOf(word.text)));
  return [...new Set(tokens)].map(quote).join(" ");
}

/** `open`: it may be only the start of a word. */
export type Term = Word & { open: boolean };

/** The last word of a query is taken to be still being typed. */
export function termsOf(query: string): Term[] {
  const words = wordsOf(fold(query));
  return words.map((word, index) => ({ ...word, open: index === words.length - 1 }));
}

/** A `tsquery` literal that asks for all terms. It may find more than `findTerms` then confirms. */
export function toQuery(terms: Term[]): string {
  const wanted = terms.flatMap(({ text, unspaced, open }) => {
    if (!unspaced) return [quote(text) + (open ? ":*" : "")];
    const pairs = pairsOf(text);
    return pairs.length === 1 ? [`${quote(text.normalize())}:*`] : pairs.slice(0, -1).map(quote);
  });
  return [...new Set(wanted)].slice(-MOST_QUERY_TOKENS).join(" & ");
}
