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
