// A client names a model in one string: its own name, which may hold slashes, or `<provider id>/<name>`.
import { LRUCache } from "lru-cache";
import { catalogOf } from "../accounts/catalog.ts";
import type { CoreServices } from "../capability.ts";
import type { ModelCatalog } from "../protocol/accounts.ts";
import { Refusal } from "../protocol/errors.ts";
import type { ModelChoice } from "../protocol/messages.ts";
import type { Provider } from "../protocol/providers.ts";
import type { ModelList } from "./schemas.ts";

/** Finding a name asks every provider for its list, which most requests should not wait for. */
const REMEMBER_MS = 5 * 60 * 1000;

const prefixOf = (name: string, providers: { id: string }[]): string | undefined =>
  providers.find(({ id }) => name.startsWith(`${id}/`) && name !== `${id}/`)?.id;

const listerOf = (name: string, { providers }: ModelCatalog): string | undefined =>
  providers.find(({ models }) => models.some(({ id }) => id === name))?.id;

/** A model has its provider's id before its name only where the name alone would lead elsewhere. */
export function modelListOf(catalog: ModelCatalog): ModelList {
  const taken = new Set<string>();
  const data = catalog.providers.flatMap((provider) =>
    provider.models.map(({ id: name }) => {
      const id = taken.has(name) || prefixOf(name, catalog.providers) ? `${provider.id}/${name}` : name;
      taken.add(name);
      return { id, object: "model" as const, created: 0, owned_by: provider.name };
    }),
  );
  return { object: "list", data };
}

type ModelFinder = (name: string, userId: string, providers: Provider[], signal: AbortSignal) => Promise<ModelChoice>;

export function modelFinder({ accounts, models }: Pick<CoreServices, "accounts" | "models">): ModelFinder {
  const found = new LRUCache<string, string>({ max: 1000, ttl: REMEMBER_MS });

  return async (name, userId, providers, signal) => {
    const named = prefixOf(name, providers);
    if (named) return { provider: named, model: name.slice(named.length + 1) };
    // As in a chat, the only provider is sent any name: some serve more than they list.
    if (providers.length === 1) return { model: name };

    const key = JSON.stringify([name, userId, providers.map(({ id }) => id)]);
    const known = found.get(key);
    if (known) return { provider: known, model: name };
    const own = listerOf(name, await accounts.catalog(userId, models, signal));
    if (own) found.set(key, own);
    // One that is not this person's is found too, for the meter to refuse in its own words.
    const provider = own ?? listerOf(name, await catalogOf({ providers, models, signal }));
    if (provider) return { provider, model: name };
    const advice = 'GET /v1/models has the names. For one that is not listed, write "<provider id>/<name>".';
    throw new Refusal("not-found", `No provider lists the model "${name}". ${advice}`, { facts: { field: "model" } });
  };
}
