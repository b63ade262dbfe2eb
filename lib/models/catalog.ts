// What each server last listed, so that a run need not wait to ask.
import type { Endpoint } from "./address.ts";
import type { Http } from "./http.ts";
import { type Listing, listModels } from "./list-models.ts";
import { Recent } from "./recent.ts";

const FRESH_MS = 5 * 60 * 1000;

type Entry = { listing?: Listing; askedAt: number; asking?: Promise<Listing> };

export type Catalog = ReturnType<typeof openCatalog>;

export function openCatalog(http: Http) {
  const entries = new Recent<Entry>(256);
  // Two keys at one address may see different models.
  const entryOf = (endpoint: Endpoint) => entries.ensure(JSON.stringify(endpoint), () => ({ askedAt: 0 }));

  async function ask(endpoint: Endpoint, signal: AbortSignal): Promise<Listing> {
    const entry = entryOf(endpoint);
    entry.askedAt = Date.now();
    entry.listing = await listModels(http, endpoint, signal);
    return entry.listing;
  }

  /** Runs share the request, so it belongs to none of their signals. Closing `http` ends it. */
  function refresh(endpoint: Endpoint): Promise<Listing> {
    const entry = entryOf(endpoint);
    entry.asking ??= ask(endpoint, new AbortController().signal).finally(() => {
      entry.asking = undefined;
    });
    return entry.asking;
  }

  return {
    ask,
    refresh,
    known: (endpoint: Endpoint): Listing | undefined => entryOf(endpoint).listing,
    /** Asks again in the background when it is time. It gives a promise only for an address that was never asked. */
    keepFresh(endpoint: Endpoint): Promise<unknown> | undefined {
      const { askedAt } = entryOf(endpoint);
      if (Date.now() - askedAt < FRESH_MS) return undefined;
      const asking = refresh(endpoint).catch(() => {});
      return askedAt === 0 ? asking : undefined;
    },
  };
}
