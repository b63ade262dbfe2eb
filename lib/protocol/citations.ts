// How sources are named and cited, on the server and on the page alike.
import type { SourceDocumentUIPart, SourceUrlUIPart } from "ai";
import type { ChatMessage } from "./messages.ts";
import type { Source } from "./sources.ts";

/** "[1]", "[1, 2]" or "[1][2]", but not an index as in "a[1]" or "a[0][1]", or a link's words. Its one group is all of it. */
export const CITATIONS =
  /(?<!(?:^|[^\p{L}\d\x27’])[a-z]|\])((?:\[[1-9]\d{0,4}(?:, ?[1-9]\d{0,4}){0,20}\]){1,20})(?!\()/gu;

export const numbersIn = (marks: string): number[] => (marks.match(/\d+/g) ?? []).map(Number);

const CODE = /(`{3,}|~{3,})[\s\S]*?(?:\1|$)|(``?).*?\2/g;

export const citedIn = (markdown: string): Set<number> =>
  new Set(markdown.replace(CODE, " ").match(CITATIONS)?.flatMap(numbersIn));

export const labelOf = ({ title, page }: Pick<Source, "title" | "page">): string =>
  page ? `${title}, page ${page}` : title;

/** Those of `known` that the text cites, each once and by number. */
export function citedAmong(known: Source[], markdown: string): Source[] {
  const byNumber = new Map(known.map((source) => [source.number, source]));
  return [...citedIn(markdown)].sort((a, b) => a - b).flatMap((number) => byNumber.get(number) ?? []);
}

/** On one line, for a list. */
export const referenceTo = (source: Source): string =>
  `[${source.number}] ${labelOf(source)}${source.url ? ` (${source.url})` : ""}`.replace(/\s+/g, " ");

/** It is both a part of a message and a chunk of its stream. */
export function toSourcePart(source: Source): SourceUrlUIPart | SourceDocumentUIPart {
  const { number, title, url, mediaType = "text/plain" } = source;
  const common = { sourceId: String(number), title, providerMetadata: { saywhen: source } };
  return url
    ? { type: "source-url", url, ...common }
    : { type: "source-document", mediaType, filename: title, ...common };
}

export const sourcesOf = ({ parts }: Pick<ChatMessage, "parts">): Source[] =>
  parts.flatMap((part) =>
    part.type === "source-url" || part.type === "source-document"
      ? ((part.providerMetadata?.saywhen as Source | undefined) ?? [])
      : [],
  );
