import type { EventOf } from "./events.ts";

export const asText = (output: unknown): string =>
  typeof output === "string" ? output : JSON.stringify(output ?? null);

const CUT_OFF =
  "This call was cut off while it was being written, so it never ran and changed no file. " +
  "Its input has the text so far. Going on takes a new call, which includes that text.";

/** What the reader and the model are told of a call that gave no result. */
export function failureText({ outcome, output }: EventOf<"call.ended">, request: EventOf<"call.requested">): string {
  if (request.cutOff) return CUT_OFF;
  if (outcome === "not-started") return "This call never started, so it had no effect.";
  if (outcome !== "interrupted") return asText(output);
  const warning = "This call was interrupted while it was running. It may have had effects.";
  return output ? `${warning} Its output until then:\n${asText(output)}` : warning;
}
