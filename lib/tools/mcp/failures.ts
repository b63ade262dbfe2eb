import { messageOf } from "../../protocol/errors.ts";
import { excerpt } from "../../util/text.ts";

/** The server turned the request away before it looked at it, so it is safe to send in a new session. */
export class SessionGone extends Error {}

/** The server answered, but not as one that speaks this transport does. */
export class WrongTransport extends Error {}

export function statusOf(error: unknown): number | undefined {
  const { data, event, code } = error as { data?: { status?: number }; event?: unknown; code?: number };
  // The SSE transport's errors come with their event, and have the status as their code.
  return event ? code : data?.status;
}

export const isAccessRefused = (error: unknown): boolean => statusOf(error) === 401 || statusOf(error) === 403;

/** The protocol says 404; servers built from its examples say 400. */
export function isSessionGone(error: unknown): boolean {
  return statusOf(error) === 404 || (statusOf(error) === 400 && /session|not initialized/i.test(messageOf(error)));
}

export const explainRefusal = (status: number, words: string): string =>
  `It refused access (HTTP ${status}). Give it a valid key in "headers". ${excerpt(words, 2000)}`.trim();

export function explainFailure(error: unknown): string {
  // The client's own words for this are a validator's whole report.
  if ((error as { code?: unknown }).code === "INVALID_RESULT") {
    return "The server answered, but not in the form that MCP prescribes, so its answer could not be read.";
  }
  const status = statusOf(error);
  const words = excerpt(messageOf(error).replace("Error POSTing to endpoint: ", ""), 2000);
  if (status && isAccessRefused(error)) return explainRefusal(status, words);
  if (status && status >= 300) return `It answered with HTTP ${status}. ${words}`.trim();
  const { cause } = error as { cause?: NodeJS.ErrnoException };
  return words === "fetch failed" && cause ? `The connection failed: ${cause.message || cause.code}.` : words;
}
