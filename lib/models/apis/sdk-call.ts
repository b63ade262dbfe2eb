// A request as the AI SDK's providers take it, whether Saywhen made the model or a program did.
import type { LanguageModelV4CallOptions, LanguageModelV4Prompt } from "@ai-sdk/provider";
import type { ProviderApi } from "../../protocol/providers.ts";
import { withoutLooseEnds } from "../dialects/adapt-prompt.ts";
import type { Outgoing } from "../dialects/dialect.ts";
import { forClaude } from "./claude.ts";
import { mergeByProvider } from "./read-parts.ts";

export type NativeApi = Exclude<ProviderApi, "chat">;
export type SdkCall = LanguageModelV4CallOptions;

/** What the SDK does not do by itself: asking for the thinking's text, and for caching. */
const ADDITIONS: Record<NativeApi, (call: SdkCall, request: Outgoing, model: string) => SdkCall> = {
  responses: (call, { cacheKey, controls }) => ({
    ...call,
    providerOptions: mergeByProvider(
      { openai: { promptCacheKey: cacheKey, strictJsonSchema: controls?.responseFormat?.strict } },
      call.providerOptions,
    ),
  }),
  anthropic: forClaude,
  // Google refuses to include thoughts while thinking is off.
  google: (call, { effort }) =>
    effort === "off"
      ? call
      : {
          ...call,
          providerOptions: mergeByProvider(
            { google: { thinkingConfig: { includeThoughts: true } } },
            call.providerOptions,
          ),
        },
};

/** The SDK knows which models take a budget of tokens, which a level, and which no temperature. */
export function sdkCall(request: Outgoing, prompt: LanguageModelV4Prompt, model: string, api?: NativeApi): SdkCall {
  const { tools, effort, temperature, maxOutputTokens, providerOptions } = request;
  const call: SdkCall = {
    ...request.controls,
    prompt: withoutLooseEnds(prompt),
    tools: tools.length > 0 ? tools : undefined,
    reasoning: effort === "off" ? "none" : effort,
    temperature,
    maxOutputTokens,
    providerOptions,
  };
  return api ? ADDITIONS[api](call, request, model) : call;
}
