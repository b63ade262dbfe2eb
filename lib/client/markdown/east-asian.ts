// Markdown's rules expect spaces around words and addresses, which Chinese and Japanese do not write.
import { type Token, Tokenizer, type TokenizerExtension, type TokenizerObject } from "marked";

const LETTER = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
const FULL_WIDTH_PUNCTUATION = /[、。「」『』【】《》（），：；！？]/;
const BOLD = /^\*\*(?![\s*])([^*`\n]+)(?<![\s\\])\*\*(?!\*)(.?)/u;

/** In `**注意：**这是`, CommonMark does not let stars between punctuation and a letter end the emphasis. */
export const unspacedBold: TokenizerExtension = {
  name: "strong",
  level: "inline",
  tokenizer(source): Token | undefined {
    const [, text, next] = BOLD.exec(source) ?? [];
    if (!text || !LETTER.test(text + next)) return undefined;
    return { type: "strong", raw: `**${text}**`, text, tokens: this.lexer.inlineTokens(text) };
  },
};

/** A bare address ends where the sentence goes on. */
export const unspacedUrl: TokenizerObject["url"] = function (source) {
  const link = Tokenizer.prototype.url.call(this, source);
  const end = link?.raw.search(FULL_WIDTH_PUNCTUATION) ?? -1;
  return end < 0 ? link : Tokenizer.prototype.url.call(this, source.slice(0, end));
};
