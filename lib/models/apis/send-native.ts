// One request in a provider's own API: OpenAI's Responses, Anthropic's Messages, or Google's Gemini.
// The AI SDK's provider writes the request and reads the answer. Saywhen's transport carries both, and watches for
// stalls, errors and a stream that breaks off.
import type { LanguageModelV4, SharedV4ProviderOptions } from "@ai-sdk/provider";
import { isJson, type Json } from "../failure.ts";
import type { StepResult, StepUsage } from "../model.ts";
import { urlOf } from "../transport/address.ts";
import { readEvents } from "../transport/read-events.ts";
import type { Destination, Try } from "./api.ts";
import { mergeByProvider, readParts } from "./read-parts.ts";
import { type NativeApi, type SdkCall, sdkCall } from "./sdk-call.ts";
import { anthropicUsageSoFar, googleUsageSoFar } from "./usage.ts";

type SdkSettings = { baseURL: string; apiKey: string; fetch: typeof fetch };

type Native = {
  /** Each provider is loaded on its first use. */
  model(settings: SdkSettings, name: string): Promise<LanguageModelV4>;
  options?(model: string): SharedV4ProviderOptions;
  /** Adds to the request's JSON what the AI SDK's provider left out. */
  amend?(json: string, model: string, call: SdkCall): string;
  usageSoFar?(event: Json): StepUsage | undefined;
  /** Whether the event says that the answer is whole. */
  isLast(event: Json): boolean;
  /** Adds fields that the AI SDK's provider insists on, and that other servers of this API leave out. */
  complete?(event: Json): Json;
};

const NATIVES: Record<NativeApi, Native> = {
  responses: {
    async model(settings, name) {
      return (await import("@ai-sdk/openai")).createOpenAI(settings).responses(name);
    },
    // With `store: false` OpenAI keeps nothing, so reasoning has to come to us, encrypted, to cross a tool call.
    options: (model) => ({
      openai: {
        store: false,
        reasoningSummary: "auto",
        ...(!/^(gpt-[34]|chatgpt)/.test(model) && { include: ["reasoning.encrypted_content"] }),
      },
    }),
    // The SDK tells by its name whether a model reasons. A deployment on Azure may have any name, so its server decides.
    amend: (json, model, { reasoning: effort }) =>
      /^(gpt-\d|chatgpt|o\d)/.test(model)
        ? json
        : JSON.stringify({ reasoning: { effort, summary: "auto" }, ...JSON.parse(json) }),
    isLast: ({ type }) => type === "response.completed" || type === "response.incomplete",
    complete: (event) =>
      isJson(event.response)
        ? { ...event, response: { created_at: 0, model: "", ...event.response } }
        : { output_index: 0, ...event },
  },
  anthropic: {
    async model(settings, name) {
      return (await import("@ai-sdk/anthropic")).createAnthropic(settings).messages(name);
    },
    usageSoFar: anthropicUsageSoFar,
    isLast: ({ type }) => type === "message_stop",
  },
  google: {
    async model(settings, name) {
      return (await import("@ai-sdk/google")).createGoogle(settings).chat(name);
    },
    usageSoFar: googleUsageSoFar,
    isLast: ({ candidates, promptFeedback }) =>
      Boolean(Array.isArray(candidates) && candidates[0]?.finishReason) ||
      Boolean(isJson(promptFeedback) && promptFeedback.blockReason),
  },
};

const KEY_HEADERS = ["authorization", "x-api-key", "x-goog-api-key"];

export async function sendNative(
  api: NativeApi,
  { http, endpoint, model: name, stallSeconds }: Destination,
  { request, signal, output, adaptBody }: Try,
): Promise<StepResult> {
  const native = NATIVES[api];
  const call = sdkCall(request, request.prompt, name, api);
  let broken: { error: unknown } | undefined;

  async function fetch(url: unknown, init?: RequestInit): Promise<Response> {
    const given = Object.entries(init?.headers ?? {}).filter(([header]) => !KEY_HEADERS.includes(header));
    const json = String(init?.body);
    const outgoing = {
      url: urlOf(endpoint, String(url).slice(endpoint.base.length)),
      headers: { ...Object.fromEntries(given), ...endpoint.headers },
      body: adaptBody(native.amend?.(json, name, call) ?? json),
      signal,
    };
    const events = new ReadableStream<Uint8Array>({
      start(stream) {
        const onEvent = (event: Json): boolean => {
          output.usage(native.usageSoFar?.(event));
          stream.enqueue(Buffer.from(`data: ${JSON.stringify(native.complete?.(event) ?? event)}\n\n`));
          return native.isLast(event);
        };
        // Closed, not errored, even on a failure: an error would discard the text that is still on its way.
        readEvents(http, outgoing, { stallSeconds, onEvent })
          .catch((error) => (broken = { error }))
          .then(() => stream.close())
          .catch(() => {});
      },
    });
    return new Response(events, { headers: { "content-type": "text/event-stream" } });
  }

  try {
    // Given no key, a provider would take one from the environment, and send it to whichever address this is.
    const model = await native.model({ baseURL: endpoint.base, apiKey: "unused", fetch }, name);
    const { stream } = await model.doStream({
      ...call,
      providerOptions: mergeByProvider(native.options?.(name), call.providerOptions),
    });
    const result = await readParts(stream, output, signal);
    if (!broken) return result;
  } catch (error) {
    broken ??= { error };
  }
  throw broken.error;
}
