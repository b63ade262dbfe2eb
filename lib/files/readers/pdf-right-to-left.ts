// A PDF draws Arabic and Hebrew from left to right. PDF.js turns each piece round, which leaves a few things to do.
import type { PDFPageProxy } from "pdfjs-dist";

const WORDS = /[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+/g;

const reversed = (text: string): string => [...text].reverse().join("");

/** One glyph may stand for several letters, as lam-alef does. Those were in order, and PDF.js reverses them too. */
export async function ligatureMender(page: PDFPageProxy): Promise<(text: string) => string> {
  const { OPS } = await import("pdfjs-dist/legacy/build/pdf.mjs");
  const { fnArray, argsArray } = await page.getOperatorList();
  const shown: (number | { unicode: string })[] = fnArray.flatMap((operator, index) =>
    operator === OPS.showText ? argsArray[index][0] : [],
  );
  const glyphs = shown.flatMap((glyph) => (typeof glyph === "number" ? [] : [glyph.unicode]));
  const drawn = glyphs.join("");
  const mended = glyphs.map((glyph) => glyph.replace(WORDS, reversed)).join("");
  if (mended === drawn) return (text) => text;
  // Pieces come in the order of drawing. Searching on from the last one tells apart words that are drawn alike.
  let searched = 0;
  return (text) => {
    const asDrawn = reversed(text).replace(WORDS, (word) => {
      const at = drawn.indexOf(word, searched);
      if (at < 0) return word;
      searched = at + word.length;
      return mended.slice(at, searched);
    });
    return reversed(asDrawn);
  };
}

/** 1 for left to right, -1 for right to left, 0 for punctuation. */
const directionOf = (text: string): number => (text.match(WORDS) ? -1 : Number(/[\p{L}\p{N}]/u.test(text)));

/** Texts that stand from left to right, in the order in which they are read. */
export function inReadingOrder(texts: string[]): string[] {
  const whole = texts.join("");
  const rightToLeft = whole.match(WORDS)?.join("").length ?? 0;
  if (rightToLeft === 0) return texts;
  const main = rightToLeft > (whole.replace(WORDS, "").match(/\p{L}/gu)?.length ?? 0) ? -1 : 1;
  const directions = texts.map(directionOf);
  const runs: { direction: number; texts: string[] }[] = [];
  for (const [index, text] of texts.entries()) {
    const before = directions.slice(0, index + 1).findLast(Boolean);
    const direction = before && before === directions.slice(index).find(Boolean) ? before : main;
    const run = runs.at(-1);
    if (run?.direction === direction) run.texts.push(text);
    else runs.push({ direction, texts: [text] });
  }
  return (main < 0 ? runs.reverse() : runs).flatMap((run) => (run.direction < 0 ? run.texts.reverse() : run.texts));
}

/** Some writers store a bracket as it looks and not as it is meant, which shows as )this(. */
export function withBracketsFacing(line: string): string {
  if (!line.match(WORDS) || !/^(\)\()+$/.test(line.replace(/[^()]/g, ""))) return line;
  return line.replace(/[()]/g, (bracket) => (bracket === "(" ? ")" : "("));
}
