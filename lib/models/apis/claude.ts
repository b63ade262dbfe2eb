// What Claude has to be asked for: its cache, the text of its thinking, and thinking that fits within a limit.
import type { JSONObject, LanguageModelV4CallOptions, LanguageModelV4Prompt } from "@ai-sdk/provider";
import type { Outgoing } from "../dialects/dialect.ts";
import { isJson } from "../failure.ts";
import { mergeByProvider } from "./read-parts.ts";

type Call = LanguageModelV4CallOptions;

export const CACHE_CONTROL = { type: "ephemeral" };
/** From each breakpoint, Anthropic looks this many blocks back for something that it has cached. */
const LOOK_BACK = 20;
const SMALLEST_BUDGET = 1024;
const BUDGET_SHARES = { low: 0.1, medium: 0.3, high: 0.6 };
/** The budget is a share of the limit, but of no more than this, which every model that takes a budget can write. */
const LARGEST_BASE = 32_000;

/** Such as 4.5 for claude-sonnet-4-5-20250929. It is 0 for names from before Claude 4, and for other makers' models. */
function versionOf(model: string): number {
  const [, major = 0, minor = 0] = /claude-[a-z]+-(\d\d?)(?:[-.](\d))?(?!\d)/.exec(model) ?? [];
  return Number(`${major}.${minor}`);
}

/**
 * The request's own breakpoint is at its end. One after the system text lets a new chat begin with the tools cached.
 * And where the last step added more blocks than Anthropic looks back over, one marks the end of the request before.
 */
function withBreakpoints(prompt: LanguageModelV4Prompt): LanguageModelV4Prompt {
  const lastStep = prompt.findLastIndex(({ role }) => role === "tool") - 1;
  const added = lastStep > 0 && prompt.length - lastStep <= 4 ? prompt.slice(lastStep) : [];
  const isFar = added.reduce((blocks, { content }) => blocks + content.length, 0) >= LOOK_BACK;
  return prompt.map((message, n) =>
    (n === 0 && message.role === "system") || (isFar && n === lastStep - 1)
      ? { ...message, providerOptions: { anthropic: { cacheControl: CACHE_CONTROL } } }
      : message,
  );
}

function withOptions(call: Call, anthropic: JSONObject): Call {
  return { ...call, providerOptions: mergeByProvider(call.providerOptions, { anthropic }) };
}

function withThinking(call: Call, { effort, maxOutputTokens: limit }: Outgoing, model: string): Call {
  const version = versionOf(model);
  // A dialect may have set how thinking is bound. The SDK would take that for the whole setting, and ignore the effort.
  const given = call.providerOptions?.anthropic?.thinking;
  const binding = isJson(given) ? given : {};
  const plain = withOptions(call, { thinking: undefined });
  if (effort === "off") return plain;
  // From version 5 on, Claude thinks unasked, and shows nothing of it unasked.
  if (version >= (effort ? 4.6 : 5)) {
    return withOptions(call, { thinking: { ...binding, type: "adaptive", display: "summarized" } });
  }
  if (!effort) return call;
  if (limit === undefined) return plain;
  // The SDK adds the budget to the limit, but a limit is for all that is paid for.
  if (limit <= SMALLEST_BUDGET) return { ...call, reasoning: undefined };
  const budgetTokens = Math.max(SMALLEST_BUDGET, Math.round(Math.min(limit, LARGEST_BASE) * BUDGET_SHARES[effort]));
  return withOptions(
    { ...call, maxOutputTokens: limit - budgetTokens },
    { thinking: { type: "enabled", budgetTokens } },
  );
}

export function forClaude(call: Call, request: Outgoing, model: string): Call {
  const thinking = withThinking(call, request, model);
  if (!request.cacheKey) return thinking;
  return withOptions({ ...thinking, prompt: withBreakpoints(call.prompt) }, { cacheControl: CACHE_CONTROL });
}
