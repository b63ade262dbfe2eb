import { Marked, type Token, type TokenizerExtension } from "marked";

/** `pending`: a displayed formula whose closing delimiter has not come yet. */
export type MathToken = { type: "math"; raw: string; tex: string; display: boolean; pending?: boolean };

/**
 * Pandoc's rule tells `$x$` from "$5 or $10": no space inside either dollar, and no digit after the second.
 * Nor is it a formula if it breaks off at a separator before a word, as in `$HOME/$USER`.
 */
const DOLLARS = /^\$(?![\s$])((?:\\.|[^\\$`\n])+)(?<!\s)\$(?!\d)(?!(?<=[/:,=_(-]\$)[\w{])/;
const PARENTHESES = /^\\\((.+?)\\\)/s;
const DISPLAYED = /^\$\$(?!\d+\s+[a-z]{2})((?:(?!\$\$)[^`])+)\$\$|^\\\[(.+?)\\\]/s;
const DISPLAYED_BLOCK = /^ {0,3}(?:\$\$((?:(?!\$\$).)+)\$\$|\\\[((?:(?!\\\]).)+)\\\])[ \t]*(?:\n|$)/s;
const OPEN_BLOCK = /^ {0,3}(?:\$\$[ \t]*\n(?:(?!\$\$).)*|\\\[[ \t]*\n(?:(?!\\\]).)*)$/s;

function toMath(match: RegExpExecArray | null, display: boolean): MathToken | undefined {
  const tex = (match?.[1] ?? match?.[2])?.trim();
  return match && tex ? { type: "math", raw: match[0], tex, display } : undefined;
}

const inlineMath: TokenizerExtension = {
  name: "math",
  level: "inline",
  start: (source) => /\$|\\[([]/.exec(source)?.index,
  tokenizer: (source) =>
    toMath(DISPLAYED.exec(source), true) ?? toMath(PARENTHESES.exec(source) ?? DOLLARS.exec(source), false),
};

const blockMath = (growing: boolean): TokenizerExtension => ({
  name: "math",
  level: "block",
  // A formula on lines of its own ends a paragraph, or a line of it that starts with "-" would become a list.
  start: (source) => {
    const paragraphEnd = source.indexOf("\n\n");
    const opening = /\n {0,3}(?:\$\$|\\\[)[ \t]*\n/.exec(paragraphEnd < 0 ? source : source.slice(0, paragraphEnd + 1));
    return opening ? opening.index + 1 : undefined;
  },
  tokenizer(source) {
    if (growing && OPEN_BLOCK.test(source)) return { type: "math", raw: source, tex: "", display: true, pending: true };
    return toMath(DISPLAYED_BLOCK.exec(source), true);
  },
});

const never = () => undefined;

/** HTML is not recognised at all, so it stays text. A single tilde is "about", not a strike through. */
const createLexer = (growing: boolean) =>
  new Marked({
    breaks: true,
    extensions: [inlineMath, blockMath(growing)],
    tokenizer: { html: never, tag: never, del: (source) => (source.startsWith("~~") ? false : undefined) },
  });

const lexers = { growing: createLexer(true), whole: createLexer(false) };

export const lex = (text: string, growing = false): Token[] => lexers[growing ? "growing" : "whole"].lexer(text);
