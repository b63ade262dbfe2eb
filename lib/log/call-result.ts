import type { EventOf } from "./events.ts";

export const asText = (output: unknown): string =>
  typeof output === "string" ? output : JSON.stringify(output ?? null);

/** What the reader and the model are told of a call that gave no result. */
export function failureText({ outcome, output }: EventOf<"call.ended">): string {
  if (outcome === "not-started") return "This call never started, so it had no effect.";
  if (outcome !== "interrupted") return asText(output);
  const warning = "This call was interrupted while it was running. It may have had effects.";
  return output ? `${warning} Its output until then:\n${asText(output)}` : warning;
}
