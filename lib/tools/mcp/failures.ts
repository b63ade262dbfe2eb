import { messageOf } from "../../protocol/errors.ts";
import { excerpt } from "../../util/text.ts";

/** The server turned the request away before it looked at it, so it is safe to send in a new session. */
export class SessionGone extends Error {}

const statusOf = (error: unknown): number | undefined => (error as { data?: { status?: number } }).data?.status;

/** The protocol says 404; servers built from its examples say 400. */
export function isSessionGone(error: unknown): boolean {
  return statusOf(error) === 404 || (statusOf(error) === 400 && /session|not initialized/i.test(messageOf(error)));
}

export function explainFailure(error: unknown): string {
  const status = statusOf(error);
  const words = excerpt(messageOf(error).replace("Error POSTing to endpoint: ", ""), 2000);
  if (status === 401 || status === 403) {
    return `It refused access (HTTP ${status}). Give it a valid key in "headers". ${words}`.trim();
  }
  if (status) return `It answered with HTTP ${status}. ${words}`.trim();
  const { cause } = error as { cause?: NodeJS.ErrnoException };
  return words === "fetch failed" && cause ? `The connection failed: ${cause.message || cause.code}.` : words;
}
