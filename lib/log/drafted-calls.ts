// Calls that the model is still writing, or never finished.
import type { JSONObject } from "@ai-sdk/provider";
import { JSONParser } from "@streamparser/json";
import type { EventBody } from "./events.ts";
import { draftText, inputDraftOf, type Run } from "./run.ts";

const LONGEST_ESCAPE = "\\ud83d\\ude42".length;

export type PartialInput = { input: JSONObject; isWhole: boolean };

/** The fields that the start of a JSON object has, the last of which may be a text that breaks off. */
export function readPartialInput(json: string): PartialInput {
  const fields = new Map<string, JSONObject[string]>();
  const parser = new JSONParser({ paths: ["$.*"], emitPartialTokens: true, emitPartialValues: true });
  parser.onValue = ({ key, value }) => {
    if (typeof key === "string" && value !== undefined) fields.set(key, value as JSONObject[string]);
  };
  // What came before a mistake is still worth keeping.
  parser.onError = () => {};
  // The parser reports nothing of a text whose input ends within an escape, so the end is given byte by byte.
  const bytes = new TextEncoder().encode(json);
  parser.write(bytes.subarray(0, -LONGEST_ESCAPE));
  for (const byte of bytes.subarray(-LONGEST_ESCAPE)) parser.write([byte]);
  return { input: Object.fromEntries(fields), isWhole: parser.isEnded };
}

export function draftedInput(run: Run, callId: string): PartialInput {
  const draft = run.drafts.get(inputDraftOf(callId));
  return readPartialInput(draft ? draftText(draft) : "");
}

/** Records each drafted call, but for `finished` ones, as a call that never started and has the input that there is. */
export function closeDraftedCalls(run: Run, finished: string[] = []): EventBody[] {
  return [...run.draftedCalls].flatMap(([id, tool]): EventBody[] => {
    if (finished.includes(id)) return [];
    const { input, isWhole } = draftedInput(run, id);
    return [
      { type: "call.requested", id, tool, input, readOnly: false, ...(!isWhole && { cutOff: true }) },
      { type: "call.ended", id, outcome: "not-started" },
    ];
  });
}
