// The input of a call that the model is still writing. Each piece of its JSON is read once, however long it grows.
import { JSONParser } from "@streamparser/json";

export type DraftFields = Record<string, string | undefined>;

/** Returns a function that takes all of the JSON so far, and gives its text fields. A `name` counts once it is whole. */
export function draftReader(): (json: string) => DraftFields {
  let fields: DraftFields = {};
  let length = 0;
  const parser = new JSONParser({ paths: ["$.*"], emitPartialTokens: true, emitPartialValues: true });
  parser.onValue = ({ key, value, partial }) => {
    if (typeof value === "string" && !(partial && key === "name")) fields = { ...fields, [String(key)]: value };
  };
  // What came before a mistake is still shown.
  parser.onError = () => {};
  return (json) => {
    // Half of an emoji waits for its other half. A stream that is told again from its start has nothing new at first.
    const piece = json.slice(length).replace(/[\ud800-\udbff]$/, "");
    if (piece) parser.write(piece);
    length += piece.length;
    return fields;
  };
}
