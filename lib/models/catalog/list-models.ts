// Asks a server which models it has, and whether it takes the key.
import type { ListedModel } from "../../protocol/providers.ts";
import { UNKNOWN_ROUTE } from "../dialects/dialects.ts";
import { errorIn, Failure, isJson, isWebPage, type Json, parseJson } from "../failure.ts";
import { type Endpoint, otherBase, urlOf } from "../transport/address.ts";
import type { Http } from "../transport/http.ts";

const TIMEOUT_SECONDS = 10;
const MAX_LENGTH = 32 * 1024 * 1024;
const ROUTES = {
  chat: "/models",
  responses: "/models",
  anthropic: "/models?limit=1000",
  google: "/models?pageSize=1000",
};
const NOT_FOR_CHAT =
  /embed|rerank|whisper|moderation|transcribe|(^|-)(tts|realtime)(-|$)|^(dall-e|gpt-image|sora|davinci-|babbage-)/i;

/** `base` is where the API turned out to be. */
export type Listing = { base: string; models: ListedModel[] };

async function ask(http: Http, endpoint: Endpoint, route: string, signal: AbortSignal, body?: string): Promise<string> {
  signal.throwIfAborted();
  const own = new AbortController();
  const abort = () => own.abort(signal.reason);
  const late = () => own.abort(new Failure("unreachable", `it did not answer in ${TIMEOUT_SECONDS} s`));
  const timer = setTimeout(late, TIMEOUT_SECONDS * 1000);
  signal.addEventListener("abort", abort, { once: true });
  const headers = { ...endpoint.headers, "user-agent": "saywhen", ...(body && { "content-type": "application/json" }) };
  let text = "";
  try {
    await http.send({ url: urlOf(endpoint, route), headers, body, signal: own.signal }, (piece) => {
      text += piece;
      if (text.length > MAX_LENGTH) own.abort(new Failure("unreadable", "its reply is too large"));
    });
    return text;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

/** llama.cpp's `n_ctx_train` and LM Studio's `max_context_length` are left out: a model is often loaded with less. */
function windowOf(entry: Json): number | undefined {
  const { context_length, context_window, max_model_len, max_input_tokens, inputTokenLimit, meta } = entry;
  const mistrals = entry.owned_by === "mistralai" ? entry.max_context_length : undefined;
  const loaded = [isJson(meta) ? meta.n_ctx : undefined, entry.loaded_context_length, max_model_len];
  return [...loaded, context_length, context_window, max_input_tokens, inputTokenLimit, mistrals].find(
    (tokens): tokens is number => Number.isInteger(tokens) && Number(tokens) > 0,
  );
}

function modelsIn(text: string): ListedModel[] {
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
  return forChat.length > 0 ? forChat : [...models.values()];
}

export function isWrongRoute(error: unknown): boolean {
  if (!(error instanceof Failure)) return false;
  return error.kind === "unreadable" || error.status === 404 || error.status === 405 || UNKNOWN_ROUTE.test(error.body);
}

export async function listModels(http: Http, endpoint: Endpoint, signal: AbortSignal): Promise<Listing> {
  const listAt = async (base: string) => ({
    base,
    models: modelsIn(await ask(http, { ...endpoint, base }, ROUTES[endpoint.api], signal)),
  });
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

/**
 * How the server refuses an empty request, which costs nothing. OpenRouter and llama.cpp list their models for
 * anyone, so only this shows a wrong key; and it shows an API that has no list.
 */
export async function refusalOfNothing(
  http: Http,
  endpoint: Endpoint,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  try {
    await ask(http, endpoint, "/chat/completions", signal, "{}");
    return undefined;
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}
