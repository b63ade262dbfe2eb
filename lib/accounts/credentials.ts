// What a request carries to say who sent it.
import { KEY_PREFIX } from "./api-keys.ts";

export const COOKIE_PREFIX = "saywhen";

const SESSION_COOKIES = new RegExp(`(?<=^|; ?)${COOKIE_PREFIX}\\.session_token=[^;]+`, "g");

export function keyIn(headers: Headers): string | undefined {
  // Any other token may be a proxy's own, beside our cookie.
  const token = headers.get("authorization")?.match(/^Bearer +(\S+)$/i)?.[1];
  return token?.startsWith(KEY_PREFIX) ? token : undefined;
}

/** The API key, or else the session's cookie without the others, which change as the page is used. */
export const secretIn = (headers: Headers): string | undefined =>
  keyIn(headers) ?? headers.get("cookie")?.match(SESSION_COOKIES)?.join("; ");
