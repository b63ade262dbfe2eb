// Requests from our own page.
import { checkedFetch, fetchJson, hasStatus, type JsonOptions } from "./http.ts";

export { hasStatus, unreachable } from "./http.ts";

export const signInPath = (next: string): string => `/sign-in?${new URLSearchParams({ next })}`;

/** `fetch` that throws an `ApiError` for anything but success or an abort. A lapsed session leads to the sign-in page. */
export function request(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  return checkedFetch(input, init).catch((error: unknown) => {
    const signedOut = hasStatus(error, 401) && error.code === "signed-out";
    if (signedOut && location.pathname !== "/sign-in") location.assign(signInPath(location.pathname));
    throw error;
  });
}

export const api = <Reply = void>(path: string, options?: JsonOptions): Promise<Reply> =>
  fetchJson(request, path, options);
