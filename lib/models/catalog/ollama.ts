// Ollama drops the start of a prompt that is too long, says nothing, and reports its window only outside `/v1`.
import { isJson, parseJson } from "../failure.ts";
import type { Endpoint } from "../transport/address.ts";
import { getText } from "../transport/get-text.ts";
import type { Http } from "../transport/http.ts";

/** The instructions and the tools alone take a good part of this. */
const SMALL_WINDOW = 8192;

/** By its own port, or by the owner that it gives its models. No other server is asked for Ollama's routes. */
export function isOllama(base: string, owners: unknown[]): boolean {
  return base.endsWith("/v1") && (new URL(base).port === "11434" || owners.includes("library"));
}

/** The windows of the models that are in memory now, under each name that they answer to. */
export async function loadedWindows(http: Http, endpoint: Endpoint, signal: AbortSignal): Promise<[string, number][]> {
  const root = { ...endpoint, base: endpoint.base.replace(/\/v1$/, "") };
  const reply = parseJson(await getText(http, root, "/api/ps", signal));
  const loaded = isJson(reply) && Array.isArray(reply.models) ? reply.models.filter(isJson) : [];
  return loaded.flatMap(({ name, context_length: tokens }): [string, number][] =>
    typeof name === "string" && typeof tokens === "number" && tokens > 0
      ? [name, name.replace(/:latest$/, "")].map((id) => [id, tokens])
      : [],
  );
}

export function smallWindowWarning(model: string, tokens: number | undefined): string | undefined {
  if (tokens === undefined || tokens >= SMALL_WINDOW) return undefined;
  return (
    `Ollama runs ${model} with a context window of only ${tokens.toLocaleString("en")} tokens, and drops what does ` +
    "not fit. Raise the context length in Ollama's settings, or start it with OLLAMA_CONTEXT_LENGTH=32768."
  );
}
