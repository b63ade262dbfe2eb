// The installation's one engine. What an administrator saved comes before the environment's.
import type { CoreServices } from "../capability.ts";
import { openHttp } from "../models/transport/http.ts";
import type { Finding } from "../protocol/sources.ts";
import type { Engine, SearchChoice, SearchOverview } from "../protocol/web-search.ts";

const KEY = "web-search";
/** For a replica that hears of no changes, as behind a pooler. */
const RECHECK_MS = 60_000;

/** The whole choice is sealed, because an address can hold a password. */
type Stored = { engine?: Engine; shownUrl?: string; sealed?: string };

export type ChosenEngine = {
  overview(): Promise<SearchOverview>;
  /** Every step asks this, so it waits for the database only after `forget`. */
  isSet(): Promise<boolean>;
  forget(): void;
  search(query: string, signal: AbortSignal): Promise<Finding[]>;
  save(choice: SearchChoice | undefined): Promise<void>;
  /** The generated secret lies in the database, so a key moves under `AUTH_SECRET` as soon as there is one. */
  reseal(): Promise<void>;
};

function withoutSecrets(address: string): string {
  const { origin, pathname } = new URL(address);
  return origin + pathname;
}

export function chosenEngine({ documents, accounts, settings }: CoreServices): ChosenEngine {
  const stored = async (): Promise<Stored> => (await documents.get<Stored>(KEY)) ?? {};
  let known: { isSaved?: boolean; askedAt: number } = { askedAt: 0 };

  async function learn(): Promise<boolean> {
    // If `forget` comes meanwhile, the answer goes into an object that nobody reads.
    const asked = Object.assign(known, { askedAt: Date.now() });
    asked.isSaved = Boolean((await stored()).engine);
    return asked.isSaved;
  }

  async function choice(): Promise<SearchChoice> {
    const { sealed } = await stored();
    if (sealed) return JSON.parse(accounts.unseal(sealed));
    if (settings.searchUrl) return { engine: "searxng", url: settings.searchUrl };
    throw new Error("No search engine is set. An administrator can set one in Settings, under Tools.");
  }

  return {
    async overview() {
      const { engine, shownUrl } = await stored();
      if (engine || !settings.searchUrl) return { engine, url: shownUrl, isFromEnvironment: false };
      return { engine: "searxng", url: withoutSecrets(settings.searchUrl), isFromEnvironment: true };
    },
    async isSet() {
      if (settings.searchUrl) return true;
      if (known.isSaved === undefined) return learn();
      if (Date.now() - known.askedAt > RECHECK_MS) learn().catch(() => {});
      return known.isSaved;
    },
    forget() {
      known = { askedAt: 0 };
    },
    async search(query, signal) {
      const { search } = await import("./search.ts");
      // It goes the way that requests to models go, through the same proxy.
      return search(await choice(), query, { connect: () => openHttp(settings.env), signal });
    },
    async save(chosen) {
      const shownUrl = chosen && "url" in chosen ? withoutSecrets(chosen.url) : undefined;
      const sealed = chosen && accounts.seal(JSON.stringify(chosen));
      await documents.set(KEY, { engine: chosen?.engine, shownUrl, sealed });
      accounts.cache.drop();
    },
    async reseal() {
      if (!settings.auth.secret || !(await stored()).sealed) return;
      await documents.update<Stored>(KEY, {}, (now) => ({
        ...now,
        sealed: now.sealed && accounts.seal(accounts.unseal(now.sealed)),
      }));
    },
  };
}
