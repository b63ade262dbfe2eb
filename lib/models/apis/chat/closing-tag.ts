// Some servers put `<think>` in the prompt, so that only `</think>` shows where the reasoning ends.

export const CLOSING_TAG = "</think>";

const STARTS_A_LINE = /(^|\n) {0,3}$/;
const ENDS_A_SENTENCE = /[.!?…。！？]["”’')]? ?$/;
const ENDS_A_WORD = /[\p{L}\p{N}]$/u;
/** A sentence that is about the tag goes on with a lower-case word, or with punctuation. */
const GOES_ON = /^( +\p{Ll}|[,.;:)`'’、。，」])/u;

/** In a fenced block or between backticks that are still open. */
function isInCode(before: string): boolean {
  const pieces = before.split(/```+|~~~+/);
  const line = pieces.at(-1)?.split("\n").at(-1) ?? "";
  return pieces.length % 2 === 0 || (line.match(/`+/g)?.length ?? 0) % 2 === 1;
}

/** Whether a closing tag between these two texts ends reasoning, and is not something that the answer talks about. */
export function endsReasoning(before: string, after: string): boolean {
  if (before.includes("<think>") || isInCode(before) || GOES_ON.test(after)) return false;
  const end = before.slice(-8);
  return STARTS_A_LINE.test(end) || ENDS_A_SENTENCE.test(end) || (ENDS_A_WORD.test(end) && /^\r?\n/.test(after));
}
