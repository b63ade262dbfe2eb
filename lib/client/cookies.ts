const LONGEST_SECONDS = 400 * 24 * 60 * 60;

/** For a choice of looks. A cookie lets the server draw the first frame right, with no script to wait for. */
export function keepInCookie(name: string, value: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API does not exist over plain HTTP.
  document.cookie = `${name}=${value}; path=/; max-age=${LONGEST_SECONDS}; samesite=lax`;
}
