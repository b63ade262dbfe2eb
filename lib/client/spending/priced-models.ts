import type { Price, PriceKey, PriceList, SetPrice } from "../../protocol/spending.ts";

/** A row in the list of prices. `key` is what a change to it names, and `isSet` that the price is an administrator's. */
export type PricedModel = { id: string; key: PriceKey; where: string; price?: Price; isSet: boolean };

const idOf = ({ provider, model }: PriceKey): string => JSON.stringify([provider, model]);

/** Each price that was set, and each connected model that has none of those. Models without any price come first. */
export function pricedModels({ prices, models }: PriceList): PricedModel[] {
  function rowOf({ provider, model, ...price }: SetPrice): PricedModel {
    const key = provider ? { provider, model } : { model };
    const name = models.find((listed) => listed.provider === provider)?.providerName;
    return { id: idOf(key), key, where: provider ? (name ?? provider) : "any provider", price, isSet: true };
  }
  const others = models
    .filter(({ source }) => source !== "administrator")
    .map(({ provider, model, providerName: where, price }): PricedModel => {
      const key = { provider, model };
      return { id: idOf(key), key, where, price, isSet: false };
    });
  return [...others.filter(({ price }) => !price), ...prices.map(rowOf), ...others.filter(({ price }) => price)];
}
