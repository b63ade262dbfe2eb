// What each server last listed, so that a run need not wait to ask.
import { atMost } from "../../util/at-most.ts";
import { Recent } from "../recent.ts";
import type { Endpoint } from "../transport/address.ts";
import type { Http } from "../transport/http.ts";
import { type Listing, listModels } from "./list-models.ts";

const FRESH_MS = 5 * 60 * 1000;
const ASK_AGAIN_MS = 30_000;
/** How long the first runs with a provider wait to hear of its models' windows. */
const FIRST_WAIT_MS = 1000;

type Entry = { listing?: Listing; askedAt: number; asking?: Promise<Listing>; first?: Promise<unknown> };

export interface Catalog {
  ask(endpoint: Endpoint, signal: AbortSignal): Promise<Listing>;
  refresh(endpoint: Endpoint): Promise<Listing>;
  known(endpoint: Endpoint): Listing | undefined;
  /** Asks again in the background when it is time. Only the first time is there anything to wait for. */
  keepFresh(endpoint: Endpoint): Promise<unknown> | undefined;
}

export function openCatalog(http: Http): Catalog {
  const entries = new Recent<Entry>(256);
  // Two keys at one address may see different models.
  const entryOf = (endpoint: Endpoint): Entry => entries.ensure(JSON.stringify(endpoint), () => ({ askedAt: 0 }));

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
    known: (endpoint) => entryOf(endpoint).listing,
    keepFresh(endpoint) {
      const entry = entryOf(endpoint);
      if (Date.now() - entry.askedAt > (entry.listing ? FRESH_MS : ASK_AGAIN_MS)) {
        const isFirst = entry.askedAt === 0;
        const asking = refresh(endpoint).catch(() => {});
        if (isFirst) entry.first = atMost(FIRST_WAIT_MS, asking);
      }
      return entry.first;
    },
  };
}
