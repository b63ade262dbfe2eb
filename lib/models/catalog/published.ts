// What makers have published of their models, from the table that `@pydantic/genai-prices` ships. It is never updated
// over the network.
import type { ModelPrice } from "@pydantic/genai-prices";
import type { ProviderApi } from "../../protocol/providers.ts";
import type { Price } from "../../protocol/spending.ts";
import type { Model } from "../model.ts";

type Published = Pick<Model, "contextTokens" | "listPrice">;

/** Local servers speak these APIs too, so away from a maker's host only the models that it alone can serve count. */
const MAKERS: Partial<Record<ProviderApi, { id: string; own: RegExp }>> = {
  anthropic: { id: "anthropic", own: /^claude-/ },
  google: { id: "google", own: /^gemini-/ },
  responses: { id: "openai", own: /^(gpt-\d|o\d|chatgpt-|codex-)/ },
};

/** A long prompt moves all of a request's tokens to a dearer tier. */
function priceAt(prices: ModelPrice, inputTokens: number): Price {
  function rate(name: string): number | undefined {
    const price = prices[name];
    if (typeof price !== "object") return price;
    return price.tiers.findLast(({ start }) => inputTokens > start)?.price ?? price.base;
  }
  return {
    input: rate("input_mtok") ?? 0,
    output: rate("output_mtok") ?? 0,
    cachedInput: rate("cache_read_mtok"),
    cacheWrite: rate("cache_write_mtok"),
  };
}

export async function publishedFor(
  { base, api }: { base?: string; api?: ProviderApi },
  name: string,
): Promise<Published> {
  const model = name.replace(/^models\//, "");
  const maker = api && MAKERS[api]?.own.test(model) ? MAKERS[api].id : undefined;
  const isHosted = base?.startsWith("https://");
  if (!maker && !isHosted) return {};
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  const providerId = (isHosted && findProvider({ providerApiUrl: base })?.id) || maker;
  const found = providerId ? calcPrice({}, model, { providerId }) : null;
  if (!found) return {};
  const prices = found.model_price;
  const isByToken = prices.input_mtok !== undefined && prices.output_mtok !== undefined;
  return {
    contextTokens: found.model.context_window,
    listPrice: isByToken ? (inputTokens) => priceAt(prices, inputTokens) : undefined,
  };
}
