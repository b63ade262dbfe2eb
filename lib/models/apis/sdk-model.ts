// The AI SDK's providers, with Saywhen's own HTTP beneath them.
import type { LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4StreamPart } from "@ai-sdk/provider";
import type { ProviderApi } from "../../protocol/providers.ts";
import type { Json } from "../failure.ts";
import { Recent } from "../recent.ts";
import type { Try } from "../step.ts";
import { type Endpoint, urlOf } from "../transport/address.ts";
import type { Http } from "../transport/http.ts";
import { type EventReader, readEvents } from "../transport/read-events.ts";

export type Connection = { http: Http; endpoint: Endpoint; model: string; stallSeconds: number };

/** Given the means to read the server's events, it makes the body of the response that the provider gets. */
type Relay = (read: (onEvent: EventReader["onEvent"]) => Promise<void>) => Promise<string | ReadableStream<Uint8Array>>;
type Fetch = (url: string, init: RequestInit) => Promise<Response>;

export const asEvent = (event: Json): string => `data: ${JSON.stringify(event)}\n\n`;

/** A model compiles its schemas once, so steps share it. A request finds its step again by its signal. */
const fetchOfStep = new WeakMap<AbortSignal, Fetch>();
const models = new Recent<Promise<LanguageModelV4>>(64);

const fetch: typeof globalThis.fetch = async (url, init) => {
  const own = init?.signal && fetchOfStep.get(init.signal);
  if (!own) throw new Error("The provider made a request outside a step.");
  return own(String(url), init);
};

async function load(api: ProviderApi, baseURL: string, name: string): Promise<LanguageModelV4> {
  // Given no key, a provider would take one from the environment, and send it to whichever address this is.
  const options = { baseURL, apiKey: "unused", fetch };
  switch (api) {
    case "chat":
      return (await import("@ai-sdk/openai-compatible"))
        .createOpenAICompatible({ ...options, name: "chat", includeUsage: true })
        .chatModel(name);
    case "responses":
      return (await import("@ai-sdk/openai")).createOpenAI(options).responses(name);
    case "anthropic":
      return (await import("@ai-sdk/anthropic")).createAnthropic(options).messages(name);
    case "google":
      return (await import("@ai-sdk/google")).createGoogle(options).chat(name);
  }
}

const KEY_HEADERS = ["authorization", "x-api-key", "x-goog-api-key"];

/** Has the provider build the request, sends it, and gives the provider what `relay` makes of the response. */
export async function streamThrough(
  { http, endpoint, model: name, stallSeconds }: Connection,
  { request, adaptBody }: Try,
  options: LanguageModelV4CallOptions,
  relay: Relay,
): Promise<ReadableStream<LanguageModelV4StreamPart>> {
  const { api, base } = endpoint;
  const { signal, tools, maxOutputTokens } = request;
  const model = await models.ensure(`${api} ${base} ${name}`, () => load(api, base, name));

  // Steps that run side by side may share the caller's signal.
  const token = new AbortController().signal;
  fetchOfStep.set(token, async (url, init) => {
    const given = Object.entries(init.headers ?? {}).filter(([header]) => !KEY_HEADERS.includes(header));
    const outgoing = {
      url: urlOf(endpoint, url.slice(base.length)),
      headers: { ...Object.fromEntries(given), ...endpoint.headers },
      body: adaptBody(String(init.body)),
      signal,
    };
    const body = await relay((onEvent) => readEvents(http, outgoing, { stallSeconds, onEvent }));
    return new Response(body, { headers: { "content-type": "text/event-stream" } });
  });
  const offered = tools.length > 0 ? tools : undefined;
  return (await model.doStream({ ...options, tools: offered, maxOutputTokens, abortSignal: token })).stream;
}
