// Going without an effort, a temperature or a limit, and telling which of them a request went without.
import type { ModelOptions } from "../../protocol/chat-options.ts";
import { fieldsOf, type Json } from "../failure.ts";
import type { Dialect, Outgoing } from "./dialect.ts";

const NAMES = ["effort", "temperature", "maxOutputTokens"] as const;
export type OptionName = (typeof NAMES)[number];

export const without =
  (...names: (OptionName | "cacheKey")[]) =>
  (request: Outgoing): Outgoing => {
    const rest = { ...request };
    for (const name of names) if (rest[name] !== undefined) rest[name] = undefined;
    return rest;
  };

/** A refusal holds only for requests of the same `kind`: a model that cannot stop thinking may well think hard. */
const withoutWhenSame = (
  name: OptionName,
  kind: (request: Outgoing) => string,
): Pick<Dialect, "detail" | "request"> => ({
  detail: (_, sent) => kind(sent),
  request: (request, refused) => (kind(request) === refused ? without(name)(request) : request),
});

export const withoutThatEffort = withoutWhenSame("effort", ({ effort }) => effort ?? "");

/** Some servers take none above 1, and some models take one only while they do not think. */
export const withoutThatTemperature = withoutWhenSame(
  "temperature",
  ({ temperature = 0, effort = "usual" }) => `${temperature > 1 ? "over" : "within"}-1-${effort}`,
);

export const withoutSuchLimits: Pick<Dialect, "detail" | "request"> = {
  detail: (_, { maxOutputTokens }) => maxOutputTokens?.toString(),
  request: (request, refused) =>
    (request.maxOutputTokens ?? 0) >= Number(refused) ? without("maxOutputTokens")(request) : request,
};

/** Each API's words for as little thinking as there can be. */
const OFF: unknown[] = ["none", "minimal", "disabled", "between_tools", 0];

function optionsIn(body: Json): Record<OptionName, unknown> {
  const config = fieldsOf(body.generationConfig);
  const { thinkingLevel, thinkingBudget } = fieldsOf(config.thinkingConfig);
  const claudes = fieldsOf(body.output_config).effort ?? fieldsOf(body.thinking).type;
  return {
    effort: body.reasoning_effort ?? fieldsOf(body.reasoning).effort ?? claudes ?? thinkingLevel ?? thinkingBudget,
    temperature: body.temperature ?? config.temperature,
    maxOutputTokens: body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens ?? config.maxOutputTokens,
  };
}

/**
 * Judged by the JSON that was sent, where there is one: the AI SDK leaves out what it knows a model to refuse, and
 * dialects edit what it wrote.
 */
export function withheldOptions(asked: ModelOptions, sent: ModelOptions, json?: string): OptionName[] {
  const set = NAMES.filter((name) => asked[name] !== undefined);
  if (set.length === 0 || json === undefined) return set.filter((name) => sent[name] === undefined);
  const { effort, temperature, maxOutputTokens } = optionsIn(JSON.parse(json));
  const isKept: Record<OptionName, boolean> = {
    effort: effort !== undefined && OFF.includes(effort) === (asked.effort === "off"),
    temperature: temperature === asked.temperature,
    maxOutputTokens: Number(maxOutputTokens) <= Number(asked.maxOutputTokens),
  };
  return set.filter((name) => sent[name] === undefined || !isKept[name]);
}
