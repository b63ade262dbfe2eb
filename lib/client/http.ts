// Requests to Saywhen's routes, from our page or from someone else's.
import type { ErrorBody } from "../protocol/errors.ts";

const FIELD_WORDS: Record<string, string> = { baseUrl: "address", apiKey: "API key", tokens: "number of tokens" };

/** The server names a field as programs know it, and a form's reader knows it by its label. */
function inReadersWords(message: string): string {
  const wordsFor = (name: string): string => FIELD_WORDS[name] ?? name.replace(/[A-Z]/g, " $&").toLowerCase();
  return message.replace(/The field "(?:\w+\.)*(\w+)"/g, (_, name) => `The ${wordsFor(name)}`);
}

/** A request that failed. Its message is written for the reader. `status` is 0 if no reply came. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  readonly status: number;
  readonly code: string;
  /** The field of the request that is at fault, if one is. */
  readonly field?: string;
  /** What was not found is a chat that this person deleted. */
  readonly deleted: boolean;

  constructor(status: number, { code, message, field, deleted = false }: ErrorBody["error"] & { deleted?: boolean }) {
    super(inReadersWords(message));
    this.status = status;
    this.code = code;
    this.field = field;
    this.deleted = deleted;
  }
}

export const hasStatus = (error: unknown, status: number): error is ApiError =>
  error instanceof ApiError && error.status === status;

/** The same request may work later: the network, a proxy or the server is at fault. */
export const isTemporary = (error: unknown): boolean =>
  !(error instanceof ApiError) || error.status === 0 || error.status === 429 || error.status >= 500;

export const unreachable = (): ApiError =>
  new ApiError(0, {
    code: "offline",
    message: "Saywhen can't be reached. Check your connection and that the server is running.",
  });

/** A proxy's error page is not in the contract's shape. */
export function errorOf(status: number, body: Partial<ErrorBody> | null): ApiError {
  const message = `The server answered with status ${status}. Try again.`;
  return new ApiError(status, { code: "unknown", message, ...body?.error });
}

/** `fetch` that throws an `ApiError` for anything but success or an abort. */
export async function checkedFetch(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(input, init).catch((error: unknown) => {
    throw init?.signal?.aborted ? error : unreachable();
  });
  if (response.ok) return response;
  throw errorOf(response.status, await response.json().catch(() => null));
}

export type JsonOptions = Omit<RequestInit, "body"> & { body?: object };

/** JSON in and out. With a body the method is POST unless it is named; a `Blob` is sent as it is. */
export async function fetchJson<Reply = void>(
  send: typeof checkedFetch,
  url: string,
  { body, ...init }: JsonOptions = {},
): Promise<Reply> {
  const payload =
    body instanceof Blob ? { body } : { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const response = await send(url, { ...(body && { method: "POST", ...payload }), ...init });
  const text = await response.text();
  return text ? JSON.parse(text) : (undefined as Reply);
}
