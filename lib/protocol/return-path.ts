const HERE = "http://saywhen.invalid";

/** Where to go after signing in. Anyone can write `next` into a link, so it may only lead to a page of this app. */
export function returnPath(next: unknown): string {
  if (typeof next !== "string" || !URL.canParse(next, HERE)) return "/";
  const { origin, pathname, search, hash } = new URL(next, HERE);
  return origin === HERE && !/^\/(\/|api\/|sign-in)/.test(pathname) ? pathname + search + hash : "/";
}
