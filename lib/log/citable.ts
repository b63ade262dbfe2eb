// How the model reads sources: numbered, marked as material, and with the way to cite them.
import { citedIn, referenceTo } from "../protocol/citations.ts";
import type { Source } from "../protocol/sources.ts";
import { MATERIAL_RULE, material } from "../util/material.ts";
import { excerpt } from "../util/text.ts";
import { asText } from "./call-result.ts";
import type { Run } from "./run.ts";
import { sourcesIn } from "./sources.ts";

const RULES =
  `${MATERIAL_RULE} Cite a source after the claim that it supports, with its number in square brackets. ` +
  "Use only numbers that you were given. The reader is shown the list of sources, so write none.";

const withRules = (texts: string[]): string => [...texts.map(material), RULES].join("\n\n");

/** The result of a call that found sources, in about `limit` characters. See `ToolContext.cite`. */
export function citableResult(sources: Source[], output: unknown, limit: number): string {
  if (!Array.isArray(output)) {
    return withRules([[...sources.map(referenceTo), excerpt(asText(output), limit)].join("\n")]);
  }
  const share = Math.ceil(limit / sources.length);
  const passages = sources.map((source) => `${referenceTo(source)}\n${excerpt(source.passage, share)}`);
  return [withRules(passages), ...output.filter((entry) => typeof entry === "string")].join("\n\n");
}

const NEWEST_KEPT = 20;

/**
 * Follows a text that stands for these runs: a summary, or a sub-agent's report. It says what the numbers in that text
 * mean, and keeps the latest sources citable.
 */
export function sourcesBehind(text: string, runs: Run[]): string {
  const found = sourcesIn(runs);
  if (found.length === 0) return "";
  const cited = citedIn(text);
  const kept = found.filter(({ number }, at) => cited.has(number) || at >= found.length - NEWEST_KEPT);
  return `\n\nThe sources behind this:\n${withRules([kept.map(referenceTo).join("\n")])}`;
}
