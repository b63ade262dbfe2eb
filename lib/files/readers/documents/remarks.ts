// How all formats word what stands beside a document's text.
import { oneLine } from "../../../util/text.ts";

const LONGEST_PASSAGE = 80;

export const CHART = "[Chart, given as its data]";
export const HIDDEN_OPENING = "[Hidden text: ";

const by = (author: string | undefined): string => (author ? ` by ${author}` : "");

/** A "]" after the changed text closes it. */
export const changeOpening = (change: "Inserted" | "Deleted", author: string | undefined): string =>
  `[${change}${by(author)}: `;

export function commentRemark(author: string | undefined, text: string, passage = ""): string {
  const words = oneLine(passage);
  const shown = words.length > LONGEST_PASSAGE ? `${words.slice(0, LONGEST_PASSAGE)}…` : words;
  return ` [Comment${by(author)}${shown && ` on “${shown}”`}: ${oneLine(text)}]`;
}

/** Each text once, and none that is only the page's number. */
export function marginRemarks(place: "header" | "footer", texts: string[]): string[] {
  const distinct = new Set(texts.map(oneLine).filter((text) => /\p{L}/u.test(text)));
  return [...distinct].map((text) => `[Page ${place}: ${text}]`);
}
