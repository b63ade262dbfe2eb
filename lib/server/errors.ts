import type { Logger } from "pino";
import { type ErrorBody, isRefusal, STATUS_OF_CODE } from "../protocol/errors.ts";

export type Failure = { status: number; body: ErrorBody };

/** What nginx logs for a client that left before its reply. Nobody receives it. */
export const CLIENT_LEFT = 499;

/** What a client is told of an error. One that nobody foresaw is logged, and its words stay on the server. */
export function failureOf(error: unknown, log: Logger): Failure {
  if (isRefusal(error)) {
    return { status: STATUS_OF_CODE[error.code], body: { error: { code: error.code, message: error.message } } };
  }
  log.error({ error }, "request failed");
  return { status: 500, body: { error: { code: "internal", message: "Something went wrong. See the server's log." } } };
}

export function headersOf({ status }: Failure): Record<string, string> {
  if (status === 401) return { "www-authenticate": "Bearer" };
  if (status === 429 || status === 503) return { "retry-after": "5" };
  return {};
}
