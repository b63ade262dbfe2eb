import { z } from "zod";

/** Under the size from which a result reaches the model as an excerpt. */
const PART_CHARACTERS = 40_000;

export const offset = z.number().min(0).optional().describe("The character to start at, to read on in a long text.");

/** One part of a long text, which ends by saying where the next begins. */
export function partOf(text: string, from = 0): string {
  const start = Math.floor(from);
  if (start > 0 && start >= text.length) throw new Error(`The text has only ${text.length} characters.`);
  let end = start + PART_CHARACTERS;
  if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
  if (end >= text.length) return text.slice(start);
  return `${text.slice(start, end)}\n\n[The text has ${text.length} characters. Read on with offset ${end}.]`;
}
