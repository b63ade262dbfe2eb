// The installation's one engine. What an administrator saved comes before the environment's.
import type { CoreServices } from "../capability.ts";
import type { Engine, SearchChoice, SearchOverview } from "../protocol/web-search.ts";

const KEY = "web-search";

/** The whole choice is sealed, because an address can hold a password. */
type Stored = { engine?: Engine; shownUrl?: string; sealed?: string };

export type ChosenEngine = {
  overview(): Promise<SearchOverview>;
  /** With its secret. */
  read(): Promise<SearchChoice>;
  save(choice: SearchChoice | undefined): Promise<void>;
};

function withoutSecrets(address: string): string {
  const { origin, pathname } = new URL(address);
  return origin + pathname;
}

export function chosenEngine({ documents, accounts, settings: { searchUrl } }: CoreServices): ChosenEngine {
  const stored = (): Promise<Stored> => accounts.cache.get(KEY, async () => (await documents.get<Stored>(KEY)) ?? {});
  return {
    async overview() {
      const { engine, shownUrl } = await stored();
      if (engine || !searchUrl) return { engine, url: shownUrl, isFromEnvironment: false };
      return { engine: "searxng", url: withoutSecrets(searchUrl), isFromEnvironment: true };
    },
    async read() {
      const { sealed } = await stored();
      if (sealed) return JSON.parse(accounts.unseal(sealed));
      if (searchUrl) return { engine: "searxng", url: searchUrl };
      throw new Error("No search engine is set. An administrator can set one in Settings, under Tools.");
    },
    async save(choice) {
      const shownUrl = choice && "url" in choice ? withoutSecrets(choice.url) : undefined;
      const sealed = choice && accounts.seal(JSON.stringify(choice));
      await documents.set(KEY, { engine: choice?.engine, shownUrl, sealed });
      accounts.cache.drop();
    },
  };
}
