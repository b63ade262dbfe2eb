// How much a person may spend, and on which models. `lib/spending` holds them to it.
import type { ModelCatalog } from "../protocol/accounts.ts";
import type { ModelChoice } from "../protocol/messages.ts";
import { DEMO_PROVIDER, type Provider } from "../protocol/providers.ts";
import type { Limits, LimitsChange } from "../protocol/spending.ts";

/** The key of the document with the defaults for all members. */
export const MEMBER_LIMITS = "member-limits";
export const NO_LIMITS: Required<Limits> = { monthlyBudget: null, models: null };

export const limitsThatApply = (own: Limits, admin: boolean, ofMembers: Limits): Required<Limits> => ({
  ...NO_LIMITS,
  ...(!admin && ofMembers),
  ...own,
});

export function withLimitsChange(limits: Limits, change: LimitsChange): Limits {
  const named = Object.entries(change).filter(([, value]) => value !== undefined);
  const changed = Object.entries({ ...limits, ...Object.fromEntries(named) });
  return Object.fromEntries(changed.filter(([, value]) => (value as unknown) !== "default"));
}

export const mayUse = (allowed: string[] | null, provider: string, model: string): boolean =>
  !allowed || provider === DEMO_PROVIDER || allowed.includes(model) || allowed.includes(`${provider}/${model}`);

/** For a person who has chosen no model and may not use the server's usual one: the first that they may. */
export function firstAllowed(allowed: string[] | null, providers: Provider[]): ModelChoice | undefined {
  const [usual] = providers;
  const name = allowed?.[0];
  if (!usual || !name || mayUse(allowed, usual.id, usual.defaultModel ?? "")) return undefined;
  const named = providers.find(({ id }) => name.startsWith(`${id}/`));
  if (named) return { provider: named.id, model: name.slice(named.id.length + 1) };
  return { provider: (providers.find(({ defaultModel }) => defaultModel === name) ?? usual).id, model: name };
}

export function onlyAllowed(allowed: string[] | null, catalog: ModelCatalog): ModelCatalog {
  if (!allowed) return catalog;
  const providers = catalog.providers.map((provider) => {
    const models = provider.models.filter(({ id }) => mayUse(allowed, provider.id, id));
    return { ...provider, models, defaultModel: models.find(({ id }) => id === provider.defaultModel)?.id };
  });
  return { ...catalog, providers: providers.filter(({ models, problem }) => models.length > 0 || problem) };
}
