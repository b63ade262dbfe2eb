import { PAGE_USER_HEADER } from "../protocol/headers.ts";
import { pageUserId } from "./page-user.ts";

/** The server's limit for a request. A browser that is refused in mid-upload reports only a broken connection. */
export const LARGEST_BYTES = 25 * 1024 * 1024;

/** POSTs a file with `XMLHttpRequest`, since `fetch` does not tell how far an upload has come. */
export function sendFile(request: XMLHttpRequest, url: string, file: File): void {
  request.open("POST", url);
  const user = pageUserId();
  if (user) request.setRequestHeader(PAGE_USER_HEADER, user);
  request.send(file);
}
