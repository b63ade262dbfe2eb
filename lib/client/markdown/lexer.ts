import { Lexer, Marked, type MarkedOptions, type Token, type TokenizerExtension } from "marked";
import { unspacedBold, unspacedUrl } from "./east-asian.ts";
import { tableWithBars } from "./table-bars.ts";

/** `pending`: a displayed formula whose closing delimiter has not come yet. */
export type MathToken = { type: "math"; raw: string; tex: string; display: boolean; pending?: boolean };

/**
 * Pandoc's rule tells `$x$` from "$5 or $10": no space inside either dollar, and no digit after the second.
 * Nor is it a formula if it starts with punctuation, or breaks off at a separator before a word, as in `$HOME/$USER`.
 */
const DOLLARS = /^\$(?![\s$,;:)]|\.\s)((?:\\.|[^\\$`\n])+)(?<!\s)\$(?!\d)(?!(?<=[/:,=_(-]\$)[\w{])/;
/** Some models write `$ x^2 $`. That takes a sign of TeX, and no two words in a row as in "5 $ for x_1 or else 6 $". */
const SPACED_DOLLARS = /^\$ (?=[^$\n]*(?:\\[a-zA-Z]|[=^_]))(?![^$\n]* [a-z]{2,} [a-z]{2,} )([^$`\n]+) \$(?![\w$])/;
const PARENTHESES = /^\\\((.+?)\\\)/s;
/** Within a line, `$$` before words is a price range. */
const DISPLAYED = /^\$\$(?![$,.)]|\d* [a-z]{2,} [a-z$])((?:(?!\$\$)[^`])+)\$\$|^\\\[(.+?)\\\]/s;
const DISPLAYED_BLOCK = /^ {0,3}(?:\$\$((?:(?!\$\$).)+)\$\$|\\\[((?:(?!\\\]).)+)\\\])[ \t]*(?:\n|$)/s;
/** LaTeX's displayed environments are their own delimiters. */
const ENVIRONMENT = /^ {0,3}(\\begin\{((?:equation|align|gather|multline)\*?)\}.+?\\end\{\2\})[ \t]*(?:\n|$)/s;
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
    toMath(DISPLAYED.exec(source), true) ??
    toMath(PARENTHESES.exec(source) ?? DOLLARS.exec(source) ?? SPACED_DOLLARS.exec(source), false),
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
    return toMath(DISPLAYED_BLOCK.exec(source) ?? ENVIRONMENT.exec(source), true);
  },
});

const never = (): undefined => undefined;

/** HTML is not recognised at all, so it stays text. A single tilde is "about", not a strike through. */
const optionsFor = (growing: boolean): MarkedOptions =>
  new Marked({
    breaks: true,
    extensions: [inlineMath, blockMath(growing), unspacedBold],
    tokenizer: {
      html: never,
      tag: never,
      url: unspacedUrl,
      table: tableWithBars,
      // A footnote would be taken for the definition of a link, and vanish.
      def: (source) => (source.trimStart().startsWith("[^") ? undefined : false),

      del: (source) => (source.startsWith("~~") ? false : undefined),
    },
  }).defaults;

const OPTIONS = { growing: optionsFor(true), whole: optionsFor(false) };
const DEEPEST = 40;

/** A model that loops on ">" or "- " would nest deep enough to overflow the stack, each time its chat is opened. */
function limitDepth(lexer: Lexer): Lexer {
  let depth = 0;
  for (const name of ["blockTokens", "inlineTokens"] as const) {
    const read = lexer[name];
    Object.assign(lexer, {
      [name](...input: unknown[]) {
        if (++depth > DEEPEST) throw new RangeError("Nested too deeply");
        const tokens = Reflect.apply(read, lexer, input);
        depth--;
        return tokens;
      },
    });
  }
  return lexer;
}

/** Text that cannot be read as Markdown is shown as it is. */
export function lex(text: string, growing = false): Token[] {
  try {
    return limitDepth(new Lexer(OPTIONS[growing ? "growing" : "whole"])).lex(text);
  } catch {
    return [{ type: "verbatim", raw: text }];
  }
}
