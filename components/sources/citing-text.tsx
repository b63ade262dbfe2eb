// biome-ignore-all lint/suspicious/noArrayIndexKey: text only grows at its end, so a piece's place is its identity.
import { type ReactNode, useContext } from "react";
import { onDemand } from "@/lib/client/on-demand.ts";
import { CITATIONS, numbersIn } from "@/lib/protocol/citations.ts";
import { type ShownSource, SourcesContext } from "./sources-context.ts";

const mark = onDemand(() => import("./mark.tsx"));

function Citation({ source }: { source: ShownSource }): ReactNode {
  const Mark = mark.useModule()?.Mark;
  return Mark ? <Mark source={source} /> : `[${source.number}]`;
}

/** Plain text, with a mark for each citation of a source that was found. */
export function CitingText({ text }: { text: string }): ReactNode {
  const known = useContext(SourcesContext);
  if (known.length === 0) return text;
  return text.split(CITATIONS).map((piece, at) => {
    if (at % 2 === 0) return piece;
    const numbers = numbersIn(piece);
    const sources = numbers.map((wanted) => known.find(({ number }) => number === wanted));
    if (!sources.some(Boolean)) return piece;
    return sources.map((source, place) => (source ? <Citation key={place} source={source} /> : `[${numbers[place]}]`));
  });
}
