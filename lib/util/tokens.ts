/**
 * Without the model's tokenizer. Tokenizers work on UTF-8, so the more bytes a character has, the more it costs: this
 * gives a token to four characters of English, to 1.6 of Russian or Arabic, and to each one of Chinese or Japanese.
 */
export const estimateTokens = (text: string): number => Math.ceil(tokenShareOf(text));

/** The same, not rounded, so that the pieces of a text add up to it. */
export function tokenShareOf(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return text.length / 4 + extraBytes * 0.375;
}

/** Providers count between a few hundred and 1,600. */
export const IMAGE_TOKENS = 1000;

/** The start of a text that is about so many tokens. It ends with a line, unless that would cost a fifth of it. */
export function startWithin(text: string, tokens: number): string {
  let start = text.slice(0, Math.floor(tokens * 4));
  while (estimateTokens(start) > Math.ceil(tokens)) start = start.slice(0, Math.floor(start.length * 0.9));
  if (start.length === text.length) return text;
  const lineEnd = start.lastIndexOf("\n") + 1;
  return lineEnd > start.length * 0.8 ? start.slice(0, lineEnd) : start.replace(/[\ud800-\udbff]$/, "");
}
