// One shape for every way in which a request to a model goes wrong, read from each server's spelling of an error.

export type Json = Record<string, unknown>;
export const isJson = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** For reading a field of what may be no object. */
export const fieldsOf = (value: unknown): Json => (isJson(value) ? value : {});

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export type FailureKind =
  "refused" | "unreachable" | "broke-off" | "stalled" | "empty" | "filtered" | "unreadable" | "misconfigured";

type Details = { status?: number; body?: string; retryAfterMs?: number; network?: string };

/** Its message is the provider's own words, and may hold a secret: `explain` makes it fit to show. */
export class Failure extends Error {
  override readonly name = "Failure";
  readonly kind: FailureKind;
  /** The HTTP status, or the one that an error inside a stream names. */
  readonly status?: number;
  /** The whole error as it came. Servers put the telling word in `code`, `type` or `param` as often as in the message. */
  readonly body: string;
  readonly retryAfterMs?: number;
  /** The system's code for a connection that failed. */
  readonly network?: string;

  constructor(kind: FailureKind, words = "", details: Details = {}) {
    super(words);
    this.kind = kind;
    this.status = details.status;
    this.body = details.body ?? words;
    this.retryAfterMs = details.retryAfterMs;
    this.network = details.network;
  }
}

function wordsIn(value: unknown): string {
  if (typeof value === "string") {
    // Gateways wrap the JSON of the server behind them in a string.
    return (/^\s*[[{]/.test(value) && wordsIn(parseJson(value))) || value;
  }
  if (Array.isArray(value)) return value.map(wordsIn).filter(Boolean).join("; ");
  if (!isJson(value)) return "";
  const { error, errors, message, detail, msg, error_message, error_msg, metadata, loc } = value;
  const nested = typeof error === "string" && message ? [message] : [error, errors, message];
  const words = [...nested, detail, msg, error_message, error_msg].map(wordsIn).find(Boolean);
  // OpenRouter says only "Provider returned error", with the cause beside it. Pydantic names the field in `loc`.
  const cause = isJson(metadata) ? wordsIn(metadata.raw) : "";
  return [Array.isArray(loc) && loc.join("."), words, cause].filter(Boolean).join(": ");
}

const STATUS_OF_TYPE: [RegExp, number][] = [
  [/rate_limit|resource_exhausted|too_many_requests/i, 429],
  [/overloaded|unavailable/i, 503],
  [/server_error|^api_error|^internal/i, 500],
  [/authentication|invalid_api_key/i, 401],
];

function statusIn(error: Json): number | undefined {
  const named = [error.code, error.status, error.status_code, error.http_status_code, error.type];
  const status = named.map(Number).find((number) => number >= 400 && number < 600);
  return status ?? STATUS_OF_TYPE.find(([type]) => named.some((name) => type.test(String(name))))?.[1];
}

/** The failure that an error in a 200 response stands for. */
export function reported(error: unknown): Failure {
  const body = typeof error === "string" ? error : JSON.stringify(error);
  const status = isJson(error)
    ? ((isJson(error.error) ? statusIn(error.error) : undefined) ?? statusIn(error))
    : undefined;
  return new Failure("refused", wordsIn(error) || body, { status, body });
}

const isSet = (error: unknown): boolean => (isJson(error) ? Object.values(error).some(Boolean) : Boolean(error));

/** The error that an event of a stream reports, if it is one. */
export function errorIn(event: Json): Failure | undefined {
  if (isSet(event.error) || event.object === "error" || event.type === "error") return reported(event);
  if (event.type === "response.failed") return reported((isJson(event.response) && event.response.error) || event.type);
  // MiniMax and Groq.
  const { base_resp, x_groq } = event;
  if (isJson(base_resp) && base_resp.status_code) return reported({ message: base_resp.status_msg });
  if (isJson(x_groq) && x_groq.error) return reported(x_groq);
  const hasContent = event.choices || event.type || event.candidates || event.usage;
  return !hasContent && wordsIn(event) ? reported(event) : undefined;
}

export const isWebPage = (text: string): boolean => /^\s*<(!doctype|html|head|body)/i.test(text);

type Headers = Record<string, string | string[] | undefined>;

function retryAfter(headers: Headers, body: string): number | undefined {
  const milliseconds = Number.parseFloat(String(headers["retry-after-ms"]));
  if (milliseconds >= 0) return milliseconds;
  // Google names the wait in the body.
  const value = String(headers["retry-after"] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1] ?? "").trim();
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  // Against the server's own clock, which may differ from ours.
  const wait = Date.parse(value) - (Date.parse(String(headers.date)) || Date.now());
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** Pydantic and Groq quote the request or the model's output, whose words must not be taken for the server's. */
function withoutQuotes(body: string): string {
  const json = parseJson(body);
  const unquoted = (field: string, value: unknown) => (/^(input|failed_generation)$/.test(field) ? undefined : value);
  return json === undefined ? body : JSON.stringify(json, unquoted);
}

/** The failure that a response with an error status stands for. */
export function refusal(status: number, headers: Headers, body: string): Failure {
  const said = isWebPage(body) ? (/<title>([^<]*)/i.exec(body)?.[1] ?? "") : wordsIn(body);
  const words = status < 400 && headers.location ? `It has moved to ${headers.location}` : said;
  return new Failure("refused", words, { status, body: withoutQuotes(body), retryAfterMs: retryAfter(headers, body) });
}

/** What an AI SDK model threw, or sent as an `error` part. */
export function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (!(error instanceof Error)) return reported(error);
  const { statusCode, responseHeaders, responseBody, isRetryable } = error as Error & {
    statusCode?: number;
    responseHeaders?: Headers;
    responseBody?: string;
    isRetryable?: boolean;
  };
  if (statusCode && statusCode >= 300) return refusal(statusCode, responseHeaders ?? {}, responseBody || error.message);
  // Its message is a page of the schema's complaints.
  if (error.name === "AI_TypeValidationError") return new Failure("unreadable", "it sent an event of an unknown shape");
  return new Failure(isRetryable ? "unreachable" : "refused", error.message);
}
