// The administrator's prices, and which price applies to a model.
import { and, eq } from "drizzle-orm";
import type { Database } from "../db/database.ts";
import { prices } from "../db/schema/spending.ts";
import type { Model } from "../models/model.ts";
import { Refusal } from "../protocol/errors.ts";
import type { Price, PriceKey, SetPrice } from "../protocol/spending.ts";

/** The price of a request with this many tokens of input. */
export type Tariff = (inputTokens: number) => Price;

const ANY_PROVIDER = "";

/** An expression that gives all of them, as a list of `SetPrice`. */
export const ALL_PRICES = `(
  select coalesce(json_agg(json_strip_nulls(json_build_object('provider', nullif(provider, ''), 'model', model,
    'input', input, 'output', output, 'cachedInput', cached_input, 'cacheWrite', cache_write)) order by model, provider), '[]')
  from prices)`;

export async function readPrices(database: Database): Promise<SetPrice[]> {
  return (await database.prepared<[SetPrice[]]>(`select ${ALL_PRICES}`, []))[0]?.[0] ?? [];
}

export async function setPrice({ orm }: Database, price: SetPrice): Promise<void> {
  const row = { provider: ANY_PROVIDER, cachedInput: null, cacheWrite: null, ...price };
  await orm
    .insert(prices)
    .values(row)
    .onConflictDoUpdate({ target: [prices.provider, prices.model], set: row });
}

export async function removePrice({ orm }: Database, { provider = ANY_PROVIDER, model }: PriceKey): Promise<void> {
  const removed = await orm
    .delete(prices)
    .where(and(eq(prices.provider, provider), eq(prices.model, model)))
    .returning();
  if (removed.length === 0) throw new Refusal("not-found", `No such price is set for ${model}.`);
}

/** `undefined`: nobody knows beforehand what the model costs. */
export function tariffOf(
  set: SetPrice[],
  { provider, name, listPrice }: Model,
): { tariff: Tariff; source: "administrator" | "table" } | undefined {
  const forModel = set.filter(({ model }) => model === name);
  const found = forModel.find((price) => price.provider === provider) ?? forModel.find((price) => !price.provider);
  if (!found) return listPrice && { tariff: listPrice, source: "table" };
  const { provider: _, model: __, ...price } = found;
  return { tariff: () => price, source: "administrator" };
}
