// What each server last listed, so that a run need not wait to ask.
import { LRUCache } from "lru-cache";
import { atMost } from "../../util/at-most.ts";
import type { Endpoint } from "../transport/address.ts";
import type { Http } from "../transport/http.ts";
import { type Listing, listModels } from "./list-models.ts";
import { loadedWindows } from "./ollama.ts";

const FRESH_MS = 5 * 60 * 1000;
const ASK_AGAIN_MS = 30_000;
/** How long a run waits to hear of its model's window. */
const WAIT_MS = 1000;

type Entry = {
  listing?: Listing;
  askedAt: number;
  asking?: Promise<Listing>;
  first?: Promise<unknown>;
  /** The window that Ollama last ran each model with. It is kept when an idle model leaves the memory. */
  windows: Map<string, number>;
};

export interface Catalog {
  ask(endpoint: Endpoint, signal: AbortSignal): Promise<Listing>;
  refresh(endpoint: Endpoint): Promise<Listing>;
  known(endpoint: Endpoint): Listing | undefined;
  windowOf(endpoint: Endpoint, model: string): number | undefined;
  /** Ollama knows a window only once the model has been used. For any other server this asks and gives nothing. */
  ollamaWindowOf(endpoint: Endpoint, model: string, signal: AbortSignal): Promise<number | undefined>;
  /** Asks again in the background when it is time. Only the first time is there anything to wait for. */
  keepFresh(endpoint: Endpoint): Promise<unknown> | undefined;
}

export function openCatalog(http: Http): Catalog {
  const entries = new LRUCache<string, Entry>({ max: 256, memoMethod: () => ({ askedAt: 0, windows: new Map() }) });
  // Two keys at one address may see different models.
  const entryOf = (endpoint: Endpoint): Entry => entries.memo(JSON.stringify(endpoint));

  async function askOllama(endpoint: Endpoint, { base }: Listing, signal: AbortSignal): Promise<void> {
    const asking = loadedWindows(http, { ...endpoint, base }, signal).catch(() => []);
    for (const [model, tokens] of (await atMost(WAIT_MS, asking)) ?? []) entryOf(endpoint).windows.set(model, tokens);
  }

  async function ask(endpoint: Endpoint, signal: AbortSignal): Promise<Listing> {
    const entry = entryOf(endpoint);
    entry.askedAt = Date.now();
    const listing = await listModels(http, endpoint, signal);
    if (listing.isOllama) await askOllama(endpoint, listing, signal);
    for (const model of listing.models)
      if (entry.windows.has(model.id)) model.contextTokens = entry.windows.get(model.id);
    entry.listing = listing;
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
    windowOf(endpoint, model) {
      const { windows, listing } = entryOf(endpoint);
      return windows.get(model) ?? listing?.models.find(({ id }) => id === model)?.contextTokens;
    },
    async ollamaWindowOf(endpoint, model, signal) {
      const { windows, listing } = entryOf(endpoint);
      if (listing?.isOllama) await askOllama(endpoint, listing, signal);
      return windows.get(model);
    },
    keepFresh(endpoint) {
      const entry = entryOf(endpoint);
      if (Date.now() - entry.askedAt > (entry.listing ? FRESH_MS : ASK_AGAIN_MS)) {
        const isFirst = entry.askedAt === 0;
        const asking = refresh(endpoint).catch(() => {});
        if (isFirst) entry.first = atMost(WAIT_MS, asking);
      }
      return entry.first;
    },
  };
}
