// Asks a server which models it has.
import type { ListedModel } from "../../protocol/providers.ts";
import { UNKNOWN_ROUTE } from "../dialects/wordings.ts";
import { errorIn, Failure, isJson, isWebPage, type Json, parseJson } from "../failure.ts";
import { type Endpoint, otherBase } from "../transport/address.ts";
import { getText } from "../transport/get-text.ts";
import type { Http } from "../transport/http.ts";
import { isOllama } from "./ollama.ts";

const ROUTES = {
  chat: "/models",
  responses: "/models",
  anthropic: "/models?limit=1000",
  google: "/models?pageSize=1000",
};
const NOT_FOR_CHAT =
  /embed|rerank|whisper|moderation|transcribe|(^|-)(tts|realtime)(-|$)|^(dall-e|gpt-image|sora|davinci-|babbage-)/i;

/** `base` is where the API turned out to be. */
export type Listing = { base: string; models: ListedModel[]; isOllama: boolean };

/** llama.cpp's `n_ctx_train` and LM Studio's `max_context_length` are left out: a model is often loaded with less. */
function windowOf(entry: Json): number | undefined {
  const { context_length, context_window, max_model_len, max_input_tokens, inputTokenLimit, meta } = entry;
  const mistrals = entry.owned_by === "mistralai" ? entry.max_context_length : undefined;
  const loaded = [isJson(meta) ? meta.n_ctx : undefined, entry.loaded_context_length, max_model_len];
  return [...loaded, context_length, context_window, max_input_tokens, inputTokenLimit, mistrals].find(
    (tokens): tokens is number => Number.isInteger(tokens) && Number(tokens) > 0,
  );
}

function listingIn(text: string, base: string): Listing {
  const reply = parseJson(text);
  // Ollama without a model has `data: null`.
  const entries = isJson(reply) ? (reply.data ?? reply.models ?? (reply.object === "list" && [])) : reply;
  if (!Array.isArray(entries)) {
    const words = isWebPage(text) ? "it sent a web page" : "it sent no list of models";
    throw (isJson(reply) && errorIn(reply)) || new Failure("unreadable", words);
  }
  const models = new Map<string, ListedModel>();
  for (const entry of entries.map((given) => (isJson(given) ? given : { id: given }))) {
    const { id: given, name, supportedGenerationMethods: methods } = entry as Json;
    const id = given ?? (typeof name === "string" && name.replace(/^models\//, ""));
    if (typeof id !== "string" || !id || (Array.isArray(methods) && !methods.includes("generateContent"))) continue;
    const contextTokens = windowOf(entry);
    models.set(id, { id, ...(contextTokens && { contextTokens }) });
  }
  const forChat = [...models.values()].filter(({ id }) => !NOT_FOR_CHAT.test(id));
  const owners = entries.map((entry) => entry?.owned_by);
  return { base, models: forChat.length > 0 ? forChat : [...models.values()], isOllama: isOllama(base, owners) };
}

export function isWrongRoute(error: unknown): boolean {
  if (!(error instanceof Failure)) return false;
  return error.kind === "unreadable" || error.status === 404 || error.status === 405 || UNKNOWN_ROUTE.test(error.body);
}

export async function listModels(http: Http, endpoint: Endpoint, signal: AbortSignal): Promise<Listing> {
  // Its list has every model that could be deployed, and none of those can be asked under that name.
  if (endpoint.isAzure) return { base: endpoint.base, models: [], isOllama: false };
  const listAt = async (base: string): Promise<Listing> =>
    listingIn(await getText(http, { ...endpoint, base }, ROUTES[endpoint.api], signal), base);
  try {
    return await listAt(endpoint.base);
  } catch (error) {
    if (!isWrongRoute(error)) throw error;
    return listAt(otherBase(endpoint.base)).catch((second) => {
      signal.throwIfAborted();
      throw second instanceof Failure && second.status === 401 ? second : error;
    });
  }
}
