// What a request used, from each API's way of counting.
import type { LanguageModelV4Usage } from "@ai-sdk/provider";
import { fieldsOf, isJson, type Json } from "../failure.ts";
import type { StepUsage } from "../model.ts";

const isAmount = (value: unknown): value is number => Number.isFinite(value) && Number(value) >= 0;

/** The first of these that counts anything. */
const countIn = (...values: unknown[]): number => Math.round(values.filter(isAmount).find(Boolean) ?? 0);

type Counts = { input: number; output: number; cached?: number; written?: number; reasoning?: number; usd?: number };

/** No part is more than its whole, so that no price comes out negative. Servers that do not count send zeros. */
function usageOf({ input, output, cached = 0, written = 0, reasoning = 0, usd }: Counts): StepUsage | undefined {
  if (input + output === 0) return undefined;
  return {
    // Some gateways count as Anthropic does, with the cache's tokens beside the input.
    inputTokens: cached + written > input ? input + cached + written : input,
    outputTokens: reasoning > output ? output + reasoning : output,
    ...(cached > 0 && { cachedInputTokens: cached }),
    ...(written > 0 && { cacheWriteTokens: written }),
    ...(reasoning > 0 && { reasoningTokens: reasoning }),
    ...(usd !== undefined && { usd }),
  };
}

/** With the account's own key for the model's maker, OpenRouter's `cost` is only its fee. Perplexity itemises. */
function costIn({ cost, is_byok, cost_details }: Json): number | undefined {
  const charged = isJson(cost) ? cost.total_cost : cost;
  if (!isAmount(charged)) return undefined;
  const upstream = is_byok && fieldsOf(cost_details).upstream_inference_cost;
  return isAmount(upstream) ? charged + upstream : charged;
}

export function chatUsage(usage: Json): StepUsage | undefined {
  const [read, wrote] = [fieldsOf(usage.prompt_tokens_details), fieldsOf(usage.completion_tokens_details)];
  const input = countIn(usage.prompt_tokens);
  return usageOf({
    input,
    // xAI and Google leave reasoning out of `completion_tokens`, and charge for it all the same.
    output: Math.max(countIn(usage.completion_tokens), input && countIn(usage.total_tokens) - input),
    // OpenAI's field, then DeepSeek's, Kimi's, and that of gateways to Claude.
    cached: countIn(
      read.cached_tokens,
      usage.prompt_cache_hit_tokens,
      usage.cached_tokens,
      usage.cache_read_input_tokens,
    ),
    written: countIn(read.cache_write_tokens, usage.cache_creation_input_tokens),
    reasoning: countIn(wrote.reasoning_tokens, usage.reasoning_tokens),
    usd: costIn(usage),
  });
}

export const sdkUsage = ({ inputTokens, outputTokens, raw }: LanguageModelV4Usage): StepUsage | undefined =>
  usageOf({
    input: countIn(inputTokens.total),
    output: countIn(outputTokens.total),
    cached: countIn(inputTokens.cacheRead),
    written: countIn(inputTokens.cacheWrite),
    reasoning: countIn(outputTokens.reasoning),
    usd: costIn(fieldsOf(raw)),
  });

/** The AI SDK hands over counts only at the end, which a stopped step never reaches. Anthropic's first event has them. */
export function anthropicUsageSoFar({ message }: Json): StepUsage | undefined {
  if (!isJson(message)) return undefined;
  const usage = fieldsOf(message.usage);
  const [cached, written] = [countIn(usage.cache_read_input_tokens), countIn(usage.cache_creation_input_tokens)];
  const input = countIn(usage.input_tokens) + cached + written;
  return usageOf({ input, output: countIn(usage.output_tokens), cached, written });
}

/** Any of Google's events may have them. */
export function googleUsageSoFar({ usageMetadata: usage }: Json): StepUsage | undefined {
  if (!isJson(usage)) return undefined;
  const reasoning = countIn(usage.thoughtsTokenCount);
  return usageOf({
    input: countIn(usage.promptTokenCount),
    output: countIn(usage.candidatesTokenCount) + reasoning,
    cached: countIn(usage.cachedContentTokenCount),
    reasoning,
  });
}
