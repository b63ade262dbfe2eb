// Requests from our own page.
import { PAGE_USER_HEADER } from "../protocol/headers.ts";
import { checkedFetch, fetchJson, hasStatus, type JsonOptions } from "./http.ts";
import { leavePage, pageUserId } from "./page-user.ts";

export { hasStatus, unreachable } from "./http.ts";

export const signInPath = (next: string): string => `/sign-in?${new URLSearchParams({ next })}`;

/** `fetch` that throws an `ApiError` for anything but success or an abort. A lapsed session leads to the sign-in page. */
export function request(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const user = pageUserId();
  if (!user) return checkedFetch(input, init);
  const headers = new Headers(init?.headers);
  headers.set(PAGE_USER_HEADER, user);
  return checkedFetch(input, { ...init, headers }).catch((error: unknown) => {
    if (hasStatus(error, 401) && error.code === "signed-out")
      leavePage(signInPath(location.pathname + location.search));
    if (hasStatus(error, 409) && error.code === "other-user") leavePage("/");
    throw error;
  });
}

export const api = <Reply = void>(path: string, options?: JsonOptions): Promise<Reply> =>
  fetchJson(request, path, options);
