import { expect, test } from "vitest";
import { cachingAnthropic } from "./stand-ins/anthropic-cache.ts";
import { google } from "./stand-ins/google.ts";
import { responses } from "./stand-ins/responses.ts";
import { startStandIn } from "./stand-ins/stand-in.ts";
import { never, open, step, useModelServer, user } from "./stepping.ts";

const fixture = useModelServer();
const cached = { cachedInputTokens: 60 };

test.each([
  [
    "OpenAI",
    { prompt_tokens_details: { cached_tokens: 60 }, completion_tokens_details: { reasoning_tokens: 5 } },
    { ...cached, reasoningTokens: 5 },
  ],
  ["DeepSeek", { prompt_cache_hit_tokens: 60, prompt_cache_miss_tokens: 40 }, cached],
  ["Kimi", { cached_tokens: 60 }, cached],
  ["OpenRouter", { cost: 0, prompt_tokens_details: { cache_write_tokens: 90 } }, { usd: 0, cacheWriteTokens: 90 }],
  [
    "OpenRouter with one's own key",
    { cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } },
    { usd: 5.25 },
  ],
  [
    "xAI",
    { total_tokens: 127, completion_tokens_details: { reasoning_tokens: 7 } },
    { outputTokens: 27, reasoningTokens: 7 },
  ],
  ["a gateway to Claude", { cache_read_input_tokens: 900 }, { inputTokens: 1000, cachedInputTokens: 900 }],
  ["a server that sends nonsense", { cost: -1, cached_tokens: "many", prompt_tokens_details: null }, {}],
])("the counts of %s", async (_, details, expected) => {
  const usage = { prompt_tokens: 100, completion_tokens: 20, ...details };
  const { result } = await fixture.ask((request) => request.finish("stop", usage));
  expect(result.usage).toEqual({ inputTokens: 100, outputTokens: 20, ...expected });
});

const responsesUsage = {
  input_tokens: 100,
  input_tokens_details: { cached_tokens: 60 },
  output_tokens: 20,
  output_tokens_details: { reasoning_tokens: 5 },
};
const usageMetadata = {
  promptTokenCount: 100,
  cachedContentTokenCount: 60,
  candidatesTokenCount: 15,
  thoughtsTokenCount: 5,
};

test.each([
  ["responses", responses, { response: { usage: responsesUsage } }],
  ["google", google, { usageMetadata }],
])("the counts of the %s API", async (api, standIn, last) => {
  const { provider, queue, send, eventsOf } = await startStandIn(api, standIn);
  queue.add((request) => {
    const events = eventsOf({ text: ["Hi"] }, request);
    request.response.end(send(request, events.with(-1, { ...events.at(-1), ...last })));
  });
  const { result } = await step(await open().resolve([provider], {}, never), [user("Hi")]);
  expect(result.usage).toEqual({ inputTokens: 100, outputTokens: 20, ...cached, reasoningTokens: 5 });
});

test("Anthropic's count of the input is known even if the step is stopped", async () => {
  const { standIn, counts } = cachingAnthropic();
  const { provider, queue, send, eventsOf } = await startStandIn("anthropic", standIn);
  queue.add((request) => send(request, eventsOf({ text: ["Hi"] }, request).slice(0, -2)));
  const model = await open().resolve([provider], {}, never);
  const { usage, error } = await step(model, [user("word ".repeat(2000))], {
    cacheKey: "chat",
    on: (_, abort) => abort(),
  });
  expect([error, usage]).toEqual([
    "stopped",
    { inputTokens: counts[0].input, outputTokens: 0, cacheWriteTokens: counts[0].input },
  ]);
});
