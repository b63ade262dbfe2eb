import { createHash } from "node:crypto";
import type { Provider, ProviderApi } from "../../protocol/providers.ts";
import { Failure } from "../failure.ts";

/** A provider as requests need it. */
export type Endpoint = {
  api: ProviderApi;
  /** Without credentials, query or trailing slash, so it may be shown. */
  base: string;
  /** Goes with every request: Azure wants its `api-version` there. */
  query: string;
  headers: Record<string, string>;
  /** Its models go by the names of their deployments, which it does not list. */
  isAzure: boolean;
  /** Names the address in stored data. */
  fingerprint: string;
};

/** Hosts whose API is not Chat Completions under `/v1`. */
const KNOWN_HOSTS: Record<string, { path: string; api?: ProviderApi }> = {
  "api.openai.com": { path: "/v1", api: "responses" },
  "api.anthropic.com": { path: "/v1", api: "anthropic" },
  "generativelanguage.googleapis.com": { path: "/v1beta", api: "google" },
  "openrouter.ai": { path: "/api/v1" },
  "api.groq.com": { path: "/openai/v1" },
};

const AZURE_HOST = /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/;

function knownHost(hostname: string): (typeof KNOWN_HOSTS)[string] | undefined {
  return AZURE_HOST.test(hostname) ? { path: "/openai/v1", api: "responses" } : KNOWN_HOSTS[hostname];
}

const ROUTE = /\/(chat\/completions|completions|responses|messages|models(\/[^/]+:\w+)?)$/;
const OLLAMA_ROUTE = /^\/api\/(chat|generate|tags)$/;

export function unquoted(typed: string): string {
  return typed.replace(/[\u200b-\u200d\ufeff]/g, "").replace(/^[\s"'<“”]+|[\s"'>“”]+$/g, "");
}

function parse(typed: string): URL {
  const text = unquoted(typed);
  const hasScheme = text.includes("://");
  const url = URL.parse(hasScheme ? text : `http://${text}`);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Failure(
      "misconfigured",
      "The address is not a web address. It should look like http://localhost:11434/v1.",
    );
  }
  const isPublicName = /\.(?!(local|localhost|lan|internal|home|arpa)$)[a-z]+$/.test(url.hostname);
  if (!hasScheme && (url.port === "443" || (isPublicName && !/:\d+(\/|$)/.test(text)))) url.protocol = "https:";
  return url;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

const keyOf = (provider: Provider): string => unquoted(provider.apiKey ?? "").replace(/^Bearer\s+/i, "");

function headersFor(api: ProviderApi, key: string, url: URL): Record<string, string> {
  if (/[^\x20-\x7e]/.test(key)) {
    throw new Failure("misconfigured", "The API key has a character that no key has. Copy it again, whole.");
  }
  const headers: Record<string, string> = api === "anthropic" ? { "anthropic-version": "2023-06-01" } : {};
  if (url.username || url.password) {
    headers.authorization = `Basic ${Buffer.from(decoded(`${url.username}:${url.password}`)).toString("base64")}`;
  }
  if (!key) return headers;
  if (api === "anthropic") return { ...headers, "x-api-key": key };
  if (api === "google") return { ...headers, "x-goog-api-key": key };
  // Azure's older routes take a key only in a header of their own. A token from Entra ID is a JWT.
  if (AZURE_HOST.test(url.hostname) && !key.startsWith("eyJ")) return { ...headers, "api-key": key };
  return { ...headers, authorization: `Bearer ${key}` };
}

/** Reads an address as people type it: a bare host, with spaces or a trailing slash, or a whole route. */
export function endpointOf(provider: Provider): Endpoint {
  const url = parse(provider.baseUrl);
  const typedPath = url.pathname.replace(/\/{2,}/g, "/").replace(/\/$/, "");
  const known = knownHost(url.hostname);
  const isAzure = AZURE_HOST.test(url.hostname);
  const isBare = typedPath === "" || OLLAMA_ROUTE.test(typedPath) || (isAzure && /^\/(openai|v1)$/.test(typedPath));
  // Google and Anthropic speak Chat Completions too. OpenAI's own gets the better API however it is typed.
  // Azure also serves other makers' models, which have no Responses, so there a typed path is taken at its word.
  const asksForChat = isAzure
    ? !isBare && !typedPath.endsWith("/responses")
    : known?.api !== "responses" && /\/(openai|chat\/completions)$/.test(typedPath);
  const api = provider.api ?? (asksForChat ? undefined : known?.api) ?? "chat";
  const path = isBare ? (known?.path ?? (api === "google" ? "/v1beta" : "/v1")) : typedPath.replace(ROUTE, "");
  const base = url.origin + path;
  return {
    api,
    base,
    query: url.search.slice(1),
    headers: headersFor(api, keyOf(provider), url),
    isAzure,
    fingerprint: createHash("sha256").update(`${api} ${base}`).digest("hex").slice(0, 16),
  };
}

/** `route` begins with a slash, and may have a query of its own. */
export function urlOf({ base, query }: Pick<Endpoint, "base" | "query">, route: string): string {
  return base + route + (query && (route.includes("?") ? "&" : "?") + query);
}

/** Where the API is if the address has `/v1` too few or too many. */
export function otherBase(base: string): string {
  return base.endsWith("/v1") ? base.slice(0, -3) : `${base}/v1`;
}

/** Everything about a provider that no message may repeat. */
export function secretsOf(provider: Provider): string[] {
  const typed = unquoted(provider.baseUrl);
  const url = URL.parse(typed.includes("://") ? typed : `http://${typed}`);
  const inQuery = [...(url?.searchParams ?? [])].filter(([name]) => /key|token|secret|sig|code/i.test(name));
  const secrets = [keyOf(provider), decoded(url?.password ?? ""), ...inQuery.map(([, value]) => value)];
  return secrets.filter(Boolean).flatMap((secret) => [secret, encodeURIComponent(secret.toWellFormed())]);
}
