// ChatGPT marks a source, a named place or a widget in its text, and describes it in the message's metadata.
import { z } from "zod";
import { literal } from "../markdown-text.ts";
import { LEFT_OUT, type LeaveOut } from "./imported-chat.ts";
import { listOf, maybe, maybeJson, maybeText } from "./lenient.ts";
import { linksTo, type Source, withSources } from "./sources.ts";

const Page = z.object({ url: maybeText, title: maybeText });
const Pages = listOf(Page.extend({ supporting_websites: listOf(Page) }));

/** `name` is that of a file, and `alt` what the app itself copies as Markdown. */
const Reference = Page.extend({
  matched_text: maybeText,
  alt: maybeText,
  name: maybeText,
  items: Pages,
  fallback_items: Pages,
  sources: Pages,
});
type Reference = z.infer<typeof Reference>;

/** The older kind, which names its marker by position. */
const Citation = z.object({
  start_ix: maybe(z.number()),
  metadata: maybe(Page.extend({ name: maybeText, clicked_from_url: maybeText, clicked_from_title: maybeText })),
});
type Citation = z.infer<typeof Citation>;

export const References = z.object({ content_references: listOf(Reference), citations: listOf(Citation) });
type References = z.infer<typeof References>;

/** A kind and its fields between private-use characters, or earlier 【12†source】. */
const MARKER = /\ue200([^\ue200\ue201]*)\ue201|【[\d:]+†[^【】]*】/g;
/** Its kind, such as "city", and its name. */
const Entity = z.tuple([z.string(), z.string()], z.unknown());

const pagesOf = (reference: Reference): Source[] => [
  reference,
  ...[...reference.items, ...reference.fallback_items, ...reference.sources].flatMap((page) => [
    page,
    ...page.supporting_websites,
  ]),
];

const pageOf = ({ metadata }: Citation): Source => ({
  url: metadata?.url ?? metadata?.clicked_from_url,
  title: metadata?.title ?? metadata?.clicked_from_title,
});

/** What stands in the sentence itself, so that it lacks a word without it. */
function wordsOf([kind = "", first = "", second]: string[]): string | undefined {
  if (kind === "url") return [...linksTo([{ title: first, url: second }]).values()][0] ?? literal(first);
  const name = kind.endsWith("entity") ? maybeJson(Entity, first)?.[1] : undefined;
  return name && literal(name);
}

function sourceOf(reference: Reference | undefined, citation: Citation | undefined): string | undefined {
  const links = linksTo([...(reference ? pagesOf(reference) : []), ...(citation ? [pageOf(citation)] : [])]);
  if (links.size > 0) return `(${[...links.values()].join(", ")})`;
  const file = reference?.name ?? citation?.metadata?.name ?? citation?.metadata?.title;
  return reference?.alt || (file && `(${literal(file)})`);
}

/** Positions count characters in some exports and UTF-16 units in others, so order comes first where it is enough. */
function citationsByOffset(text: string, citations: Citation[]): Map<number, Citation | undefined> {
  const markers = [...text.matchAll(MARKER)];
  const ordered = citations.toSorted((a, b) => (a.start_ix ?? 0) - (b.start_ix ?? 0));
  if (markers.length === ordered.length) return new Map(markers.map(({ index }, nth) => [index, ordered[nth]]));
  const byStart = new Map(citations.map((citation) => [citation.start_ix, citation]));
  let [units, characters] = [0, 0];
  return new Map(
    markers.map(({ index }) => {
      characters += [...text.slice(units, index)].length;
      units = index;
      return [index, byStart.get(characters) ?? byStart.get(units)];
    }),
  );
}

export function withReferences(text: string, metadata: References | undefined, leaveOut: LeaveOut): string {
  const { content_references: references = [], citations = [] } = metadata ?? {};
  const byMarker = new Map(references.map((reference) => [reference.matched_text, reference]));
  const byOffset = citationsByOffset(text, citations);
  const resolved = text.replace(MARKER, (marker, inside: string | undefined, offset: number) => {
    const fields = inside?.split("\ue202") ?? ["cite"];
    const reference = byMarker.get(marker);
    const isCitation = fields[0]?.endsWith("cite");
    const words = isCitation ? undefined : reference?.alt || wordsOf(fields);
    if (words) return words;
    const source = sourceOf(reference, byOffset.get(offset));
    if (!source) leaveOut(isCitation ? LEFT_OUT.sources : LEFT_OUT.otherContent);
    return source ? `${/\S/.test(text[offset - 1] ?? "") ? " " : ""}${source}` : "";
  });
  const all = [...references.flatMap(pagesOf), ...citations.map(pageOf)];
  return withSources(resolved.replace(/[\ue200-\ue206]/g, ""), all);
}
