// The delimiters of maths are also prices, shell variables, spreadsheet cells and escaped brackets. In doubt the
// answer is no: a formula that is left as text can still be read, but text that is typeset loses characters.

/** What stands between two delimiters, and a few characters from either side of them. */
export type Candidate = { before: string; tex: string; after: string };

/** A command, a power, or an index that is not part of a name such as user_id. */
const TEX = /\\[a-zA-Z]|\^|_\{|(?<![a-zA-Z]{2})_[a-zA-Z\d]/;
const WORDS = /\p{L}{3}\s+\p{L}{2}|\p{L}{2}\s+\p{L}{3}/u;
const AMOUNT_AND_WORD = /^\d[\d.,]*[kKM]?(?:[ /]+\(?\p{L}{2}|\S* \p{L}{2,} |\s*[\p{Lo}，、；。])/u;
const OPENS_WITH_PUNCTUATION = /^\s*(?:[,;:)/"”?，。、；）]|\.(?!\d)|'\s|\*\*)/;
const BREAKS_OFF = /(?<!\^)[-+*/:;,.=_(<>&|]$/;
const ENDS_IN_WORD = /[a-zA-Z\d]$/;

const isBalanced = (tex: string): boolean => tex.split(/[([]/).length === tex.split(/[)\]]/).length;

function readsAsMaths(tex: string): boolean {
  if (OPENS_WITH_PUNCTUATION.test(tex)) return false;
  if (TEX.test(tex)) return true;
  return isBalanced(tex) && !AMOUNT_AND_WORD.test(tex) && (tex.includes("=") || !WORDS.test(tex));
}

/** Whether a word can go on right after this formula, as in $n$th and $\mu$m, and unlike in $A$1 or $HOME/$USER. */
function canPrecede({ tex, after }: Candidate): boolean {
  if (/^[<>]$/.test(tex)) return true;
  if (BREAKS_OFF.test(tex)) return false;
  return TEX.test(tex) || /^(?:st|nd|rd|th|s)\b/.test(after) || (/^[a-z]$/.test(tex) && /^[a-zA-Z]/.test(after));
}

function betweenDollars(candidate: Candidate): boolean {
  const { before, tex, after } = candidate;
  if (tex.includes("\n") || /^[({]\w{2,}[)}]$/.test(tex)) return false;
  // H$_2$O and 3$\times$, but not 10$ or US$.
  if (ENDS_IN_WORD.test(before) && !/^[_^\\]/.test(tex)) return false;
  // 10 $-20$
  if (/\d\s$/.test(before) && /^[-–~]\d/.test(tex)) return false;
  if (/^(?:[a-zA-Z\d{]|\.\d|_\w)/.test(after) && !canPrecede(candidate)) return false;
  if (tex === tex.trim()) return readsAsMaths(tex);
  // Some models write $ x^2 $, but a dollar beside a space is far more often money.
  const padded = tex.startsWith(" ") && tex.endsWith(" ") && !/\d\s$/.test(before);
  const words = WORDS.test(tex.replace(/\\\w+(\{[^{}]*\})?/g, "1"));
  return padded && !words && (TEX.test(tex) || /=|^ [a-z] $/.test(tex)) && readsAsMaths(tex);
}

/** Guides rate prices from $ to $$$$. */
function betweenDoubleDollars({ tex }: Candidate): boolean {
  const rating = !/[\p{L}\d]/u.test(tex) || /^\s+\(?\p{L}{2,}[),]*\s+$|[:,]\s+$|\$/u.test(tex);
  return readsAsMaths(tex) && (TEX.test(tex) || tex.includes("=") || !rating);
}

/** Markdown escapes a plain bracket the same way: \[1\], \[sic\], list\[i\]. */
function betweenBrackets({ before, tex }: Candidate): boolean {
  if (TEX.test(tex)) return !tex.startsWith("^");
  if (ENDS_IN_WORD.test(before) || !readsAsMaths(tex)) return false;
  return /^\s.*\S.*\s$|=|[\w)] ?[+<>*] ?[\w(]|^[a-zA-Z](\(.*\))?$|\b[a-z] ?[-/] ?[a-z\d]\b/s.test(tex);
}

function betweenParentheses({ before, tex }: Candidate): boolean {
  if (TEX.test(tex)) return true;
  return (
    !/^\p{L}{5,}$/u.test(tex) && !(/[a-z]{2}$/.test(before) && tex === "s") && !/^[^=(]*\p{L}{3} \p{L}{3}/u.test(tex)
  );
}

const JUDGES: Record<string, (candidate: Candidate) => boolean> = {
  $: betweenDollars,
  $$: betweenDoubleDollars,
  "\\[": betweenBrackets,
  "\\(": betweenParentheses,
};

export function isFormula(opener: string, candidate: Candidate): boolean {
  return /\S/.test(candidate.tex) && (JUDGES[opener]?.(candidate) ?? false);
}
