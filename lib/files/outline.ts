// What a model is told of a text that is too long to be sent: where its parts are, and how it starts.
import { pageLine, pagesOf } from "../util/pages.ts";
import { oneLine } from "../util/text.ts";
import { startWithin } from "../util/tokens.ts";

const MOST_TOKENS = 1500;
const LONGEST_TITLE = 80;
/** About what a line of the outline takes. */
const LINE_TOKENS = 20;

type Entry = { level: number; line: string };

const titleOf = (text: string): string => oneLine(text.slice(0, LONGEST_TITLE)).toWellFormed();

function headingsIn(markdown: string): Entry[] {
  // A listing is matched too, so that a comment in it does not pass for a heading.
  const matches = markdown.matchAll(/^```[\s\S]*?^```|^(#{1,6}) +(\S.*)/gm);
  return [...matches].flatMap(({ 1: marks, 2: title = "", index }) =>
    marks ? { level: marks.length, line: `${marks} ${titleOf(title)} (offset ${index})` } : [],
  );
}

/** The deepest levels go first. Of what is then still too many, some from all over the text stay. */
function thinned(entries: Entry[], most: number): Entry[] {
  const deepest = entries.reduce((level, entry) => Math.max(level, entry.level), 0);
  const higher = entries.filter(({ level }) => level < deepest);
  if (entries.length > most && higher.length > 2) return thinned(higher, most);
  return entries.filter((_, index) => index % Math.ceil(entries.length / most) === 0);
}

export function outlineOf(text: string, isMarkdown: boolean, room: number): string {
  const tokens = Math.min(room, MOST_TOKENS);
  const pages = pagesOf(text);
  const pageEntries = pages.map(({ kind, number, remark, text: own }) => ({
    level: 1,
    line: `${pageLine(kind, number, remark)} ${titleOf(own.slice(0, LONGEST_TITLE).split("\n")[0] ?? "")}`,
  }));
  const entries = pages.length > 0 ? pageEntries : isMarkdown ? headingsIn(text) : [];
  const shown = thinned(entries, Math.ceil((tokens * 0.75) / LINE_TOKENS));
  const count = pages[0] ? ` and ${pages.length} ${pages[0].kind.toLowerCase()}s` : "";
  return [
    `It has ${text.length} characters${count}.`,
    ...(shown.length > 0 ? [shown.length < entries.length ? "Part of its outline:" : "Its outline:"] : []),
    ...shown.map(({ line }) => line),
    "It starts:",
    startWithin(text, tokens * 0.25),
  ].join("\n");
}
