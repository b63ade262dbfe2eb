import { z } from "zod";
import { startWithin } from "../../util/tokens.ts";

/** Under the size from which a result reaches the model as an excerpt. */
const PART_CHARACTERS = 40_000;

export const offset = z.number().min(0).optional().describe("The character to start at, to read on in a long text.");

/** A part leaves three quarters of a small window free. */
export const partTokens = (contextTokens = Number.POSITIVE_INFINITY): number => contextTokens / 4;

/** One part of a long text, which ends by saying where the next begins. */
export function partOf(text: string, from = 0, contextTokens?: number): string {
  const start = Math.floor(from);
  if (start > 0 && start >= text.length) throw new Error(`The text has only ${text.length} characters.`);
  let end = start + PART_CHARACTERS;
  if (contextTokens) end = start + startWithin(text.slice(start, end), partTokens(contextTokens)).length;
  if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
  if (end >= text.length) return text.slice(start);
  return `${text.slice(start, end)}\n\n[The text has ${text.length} characters. Read on with offset ${end}.]`;
}
