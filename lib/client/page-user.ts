// A page is loaded for one person, and the cookie under it can change to another's. The page then goes, and with it
// all that it holds in memory. Tabs tell each other at once; otherwise the server refuses the page's next request.

const CHANNEL = "saywhen:user";

let pageUser: string | undefined;

/** Undefined on the sign-in page. */
export const pageUserId = (): string | undefined => pageUser;

/** Hides the page first, since the next may be slow to come. */
export function leavePage(to: string): void {
  document.body.hidden = true;
  document.title = "Saywhen";
  location.replace(to);
}

/** `null`: nobody. */
export function tellTabsOfUser(userId: string | null): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage(userId);
  channel.close();
}

/** Returns how to stop listening to the other tabs. */
export function keepPageFor(userId: string): () => void {
  function hear(signedIn: string | null): void {
    if (signedIn !== pageUser) leavePage(signedIn === null ? "/sign-in" : "/");
  }
  pageUser ??= userId;
  // Next.js can draw the layout again, for whoever is signed in by then.
  hear(userId);
  tellTabsOfUser(userId);
  const channel = new BroadcastChannel(CHANNEL);
  channel.addEventListener("message", ({ data }: MessageEvent<string | null>) => hear(data));
  return () => channel.close();
}
