// What tools found, at any depth of a run. A branch numbers its sources in the order in which they were stored.
import { toSourcePart } from "../protocol/citations.ts";
import type { Finding, Source } from "../protocol/sources.ts";
import type { EventBody, RunEvent } from "./events.ts";
import type { Run } from "./run.ts";

function foundBy(event: EventBody): Source[] {
  if (event.type === "child.event") return foundBy(event.event);
  return (event.type === "call.ended" && event.sources) || [];
}

/** A source is here as often as it was found. */
export const findingsIn = (runs: Run[]): Source[] => runs.flatMap(({ events }) => events.flatMap(foundBy));

/** Each once, as it was first found. */
export function sourcesIn(runs: Run[]): Source[] {
  const first = new Map<number, Source>();
  for (const source of findingsIn(runs)) if (!first.has(source.number)) first.set(source.number, source);
  return [...first.values()];
}

const identityOf = ({ url, title, fileId, page, passage }: Finding): string =>
  url ? (URL.parse(url)?.href ?? url) : JSON.stringify([fileId, title, page, passage]);

/** Call it in the decision that stores them. Decisions take turns, so no number is shared or skipped. */
export function numbered(findings: Finding[], branch: Run[]): Source[] {
  const known = findingsIn(branch);
  const numbers = new Map(known.map((source) => [identityOf(source), source.number]));
  let highest = known.reduce((most, { number }) => Math.max(most, number), 0);
  return findings.map((finding) => {
    const number = numbers.get(identityOf(finding)) ?? ++highest;
    numbers.set(identityOf(finding), number);
    return { ...finding, number };
  });
}

/** For those sources of this event that are new to its run. */
export function sourceParts(run: Run, event: RunEvent): ReturnType<typeof toSourcePart>[] {
  const found = foundBy(event);
  if (found.length === 0) return [];
  const before = run.events.slice(0, run.events.indexOf(event)).flatMap(foundBy);
  const seen = new Set(before.map(({ number }) => number));
  return found.filter(({ number }) => !seen.has(number) && seen.add(number)).map(toSourcePart);
}
