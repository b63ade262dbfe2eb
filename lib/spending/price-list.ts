import { catalogOf } from "../accounts/catalog.ts";
import type { CoreServices } from "../capability.ts";
import { ModelError } from "../models/model.ts";
import type { PriceList } from "../protocol/spending.ts";
import { readPrices, tariffOf } from "./prices.ts";

/** Every model that the providers list, and the task model, which they may not. */
export async function priceList(
  { database, accounts, models, settings }: CoreServices,
  signal: AbortSignal,
): Promise<PriceList> {
  const [prices, providers] = await Promise.all([readPrices(database), accounts.providers.connected()]);
  const list: PriceList = { prices, models: [] };
  if (providers.length === 0) return list;
  const catalog = await catalogOf({ providers, models, signal });
  for (const [place, { id: provider, name: providerName, models: listed }] of catalog.providers.entries()) {
    const names = new Set(listed.map(({ id }) => id));
    if (place === 0 && settings.taskModel) names.add(settings.taskModel);
    for (const model of names) {
      const resolved = await models.resolve(providers, { provider, model }, signal).catch((error: unknown) => {
        if (!(error instanceof ModelError)) throw error;
      });
      const found = resolved ? tariffOf(prices, resolved) : undefined;
      list.models.push({ provider, providerName, model, price: found?.tariff(0), source: found?.source });
    }
  }
  return list;
}
