import { calcPrice } from "@pydantic/genai-prices";
import { expect, test } from "vitest";
import { priced } from "../../lib/log/charges.ts";
import { publishedFor } from "../../lib/models/catalog/published.ts";

const LOCAL = "http://127.0.0.1:1234/v1";

test.each([
  ["anthropic", { base: LOCAL, api: "anthropic" }, "claude-sonnet-4-5"],
  ["openai", { base: "https://api.openai.com/v1", api: "responses" }, "gpt-5"],
  ["google", { base: "https://generativelanguage.googleapis.com/v1beta", api: "google" }, "gemini-2.5-pro"],
  ["openrouter", { base: "https://openrouter.ai/api/v1", api: "chat" }, "openai/gpt-5"],
] as const)("%s: the cache and the tiers cost what the table's own sum gives", async (providerId, place, model) => {
  const { listPrice, contextTokens } = await publishedFor(place, model);
  for (const inputTokens of [5000, 200_000, 200_001]) {
    const usage = { inputTokens, cachedInputTokens: 3000, cacheWriteTokens: 1000, outputTokens: 700, estimated: false };
    const counts = { input_tokens: inputTokens, cache_read_tokens: 3000, cache_write_tokens: 1000, output_tokens: 700 };
    const expected = calcPrice(counts, model, { providerId })!;
    expect(priced(usage, listPrice!(inputTokens)).cost!.usd).toBeCloseTo(expected.total_price, 9);
    expect(contextTokens).toBe(expected.model.context_window);
  }
});

test.each([
  [{ base: LOCAL, api: "chat" }, "gpt-5"],
  [{ base: LOCAL, api: "responses" }, "gpt-oss-120b"],
  [{ base: "https://models.example.test/v1", api: "chat" }, "claude-sonnet-4-5"],
  [{ base: "https://api.openai.com/v1", api: "responses" }, "not-a-model"],
] as const)("nothing is known at %o of %s", async (place, model) => {
  expect(await publishedFor(place, model)).toEqual({});
});
