import { DISK_FULL, isDiskFull, isOutage } from "../db/errors.ts";
import { type ErrorBody, isRefusal, Refusal, STATUS_OF_CODE } from "../protocol/errors.ts";

export type Failure = { status: number; headers: Record<string, string>; body: ErrorBody };

/** What nginx logs for a client that left before its reply. Nobody receives it. */
export const CLIENT_LEFT = 499;

function refused(refusal: Refusal & { retryAfterSeconds?: number }): Failure {
  const { code, message, retryAfterSeconds = 5 } = refusal;
  const headers: Failure["headers"] = { "content-type": "application/json" };
  if (code === "signed-out") headers["www-authenticate"] = "Bearer";
  if (code === "rate-limited" || code === "unavailable") headers["retry-after"] = String(retryAfterSeconds);
  return { status: STATUS_OF_CODE[code], headers, body: { error: { code, message, ...refusal.facts } } };
}

/** Where OpenAI's clients are served. */
export const isOpenAiPath = (path: string): boolean => /^\/v1(\/|$)/.test(path);

const OPENAI_TYPES: Record<number, string> = {
  401: "authentication_error",
  402: "insufficient_quota",
  403: "permission_error",
  429: "rate_limit_error",
};

export function inOpenAiShape({ status, headers, body }: Failure): Failure {
  const { code, message, field } = body.error;
  const type = OPENAI_TYPES[status] ?? (status < 500 ? "invalid_request_error" : "server_error");
  const error = { message, type, param: field ?? null, code };
  return { status, headers, body: { error } };
}

/** What a client is told of an error. One that nobody foresaw goes to `onError`, and its words stay on the server. */
export function failureOf(error: unknown, onError: (error: unknown) => void): Failure {
  if (isRefusal(error)) return refused(error);
  onError(error);
  if (isDiskFull(error)) return refused(new Refusal("unavailable", DISK_FULL));
  if (isOutage(error)) return refused(new Refusal("unavailable", "The database is out of reach. Try again shortly."));
  const body = { error: { code: "internal", message: "Something went wrong. The server's log says what." } };
  return { status: 500, headers: { "content-type": "application/json" }, body };
}
