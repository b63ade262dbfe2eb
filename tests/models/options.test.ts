import { createAnthropic } from "@ai-sdk/anthropic";
import { describe, expect, test } from "vitest";
import { modelsOf } from "../../lib/models/models-of.ts";
import { MODEL_KEY, refuse, say } from "../support/model-server.ts";
import { anthropic } from "./stand-ins/anthropic.ts";
import { google } from "./stand-ins/google.ts";
import { responses } from "./stand-ins/responses.ts";
import { startStandIn } from "./stand-ins/stand-in.ts";
import { never, open, step, useModelServer, user } from "./stepping.ts";

const fixture = useModelServer();
const STAND_INS = { anthropic, google, responses };
const ALL = { effort: "high", temperature: 0.2, maxOutputTokens: 9000 };
const adaptive = { type: "adaptive", display: "summarized" };
const thinks = (thinkingConfig) => ({ generationConfig: { thinkingConfig } });

test.each([
  ["anthropic", "claude-sonnet-4-5", ALL, { max_tokens: 9000, thinking: { budget_tokens: 5400 } }, ["temperature"]],
  ["anthropic", "claude-sonnet-4-5", { effort: "high" }, { thinking: { type: "enabled" } }],
  [
    "anthropic",
    "claude-sonnet-4-5",
    { ...ALL, maxOutputTokens: 900 },
    { max_tokens: 900, temperature: 0.2 },
    ["effort"],
  ],
  ["anthropic", "claude-sonnet-4-5", { effort: "off", temperature: 0 }, { temperature: 0 }],
  ["anthropic", "claude-sonnet-4-5", { temperature: 1.5 }, {}, ["temperature"]],
  ["anthropic", "claude-opus-4-7", { effort: "low" }, { thinking: adaptive, output_config: { effort: "low" } }],
  ["anthropic", "claude-opus-4-7", { temperature: 0.2 }, {}, ["temperature"]],
  ["anthropic", "claude-opus-5", {}, { thinking: adaptive }],
  ["anthropic", "claude-opus-5", { effort: "off" }, { thinking: { type: "disabled" } }],
  ["anthropic", "claude-opus-5-5", { effort: "off" }, { output_config: { effort: "low" } }, ["effort"]],
  [
    "responses",
    "gpt-5",
    ALL,
    { max_output_tokens: 9000, reasoning: { effort: "high", summary: "auto" } },
    ["temperature"],
  ],
  ["responses", "gpt-5", { effort: "off" }, { reasoning: { effort: "minimal" } }],
  ["responses", "gpt-5.2", { effort: "off", temperature: 0.2 }, { reasoning: { effort: "none" }, temperature: 0.2 }],
  ["responses", "gpt-4.1", ALL, { temperature: 0.2 }, ["effort"]],
  ["google", "gemini-3-pro-preview", ALL, thinks({ thinkingLevel: "high", includeThoughts: true })],
  [
    "google",
    "gemini-2.5-flash",
    { effort: "low" },
    thinks({ thinkingBudget: expect.any(Number), includeThoughts: true }),
  ],
  ["google", "gemini-2.5-flash", { effort: "off" }, thinks({ thinkingBudget: 0 })],
  ["google", "gemini-2.5-pro", { effort: "off" }, thinks({ thinkingBudget: 128 }), ["effort"]],
])("%s: %s gets %j in its own words at the first try", async (api, model, options, body, withheld = undefined) => {
  const { provider, queue, faults } = await startStandIn(api, STAND_INS[api]);
  const { result } = await step(await open().resolve([provider], { model }, never), [user("Hi")], options);
  expect([faults, result.withheld]).toEqual([[], withheld]);
  expect(queue.requests[0].body).toMatchObject(body);
});

test("Claude keeps its effort when it is asked to drop stale thinking", async () => {
  const { provider, queue } = await startStandIn("anthropic", anthropic);
  queue.add(refuse(400, "Invalid `signature` in `thinking` block. The block is bound to a different conversation."));
  await step(await open().resolve([provider], { model: "claude-opus-5" }, never), [user("Hi")], { effort: "low" });
  expect(queue.requests[1].body).toMatchObject({
    thinking: { ...adaptive, block_binding: { prefix_mismatch_behavior: "drop_block" } },
    output_config: { effort: "low" },
  });
});

test("a program's own model gets the options and is asked to cache", async () => {
  const { provider, queue } = await startStandIn("anthropic", anthropic);
  const own = createAnthropic({ baseURL: provider.baseUrl, apiKey: MODEL_KEY })(anthropic.model);
  const { result } = await step(await modelsOf(own).resolve([], {}, never), [user("Hi")], { ...ALL, cacheKey: "chat" });
  expect(queue.requests[0].body).toMatchObject({ max_tokens: 9000, thinking: { type: "enabled" }, cache_control: {} });
  expect(result.withheld).toEqual(["temperature"]);
});

describe("Chat Completions", () => {
  const FIELDS = { effort: "reasoning_effort", temperature: "temperature", maxOutputTokens: "max_tokens" };

  async function fussy(objects, words) {
    const script = fixture.server.script();
    script.otherwise = (request) => (objects(request.body) ? refuse(400, words) : say("Fine."))(request);
    const model = await open().resolve([fixture.server.provider], {}, never);
    return { script, ask: async (options) => (await step(model, [user(script.tag)], options)).result };
  }

  test.each([
    ["effort", "Unrecognized request argument supplied: reasoning_effort"],
    ["effort", '"llama3.2" does not support thinking'],
    ["effort", 'think value "high" is not supported for this model'],
    ["temperature", "invalid temperature: only 1 is allowed for this model"],
    ["maxOutputTokens", "max_tokens is too large: 9000. This model supports at most 4096 completion tokens."],
    ["maxOutputTokens", "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]"],
    [
      "maxOutputTokens",
      "This model's maximum context length is 8192 tokens. You requested 9020 (20 in the messages, 9000 in the completion).",
    ],
  ])("goes without only its %s after: %s", async (name, words) => {
    const { script, ask } = await fussy((body) => FIELDS[name] in body, words);
    expect([(await ask(ALL)).withheld, (await ask(ALL)).withheld, (await ask({})).withheld]).toEqual([
      [name],
      [name],
      undefined,
    ]);
    const { [FIELDS[name]]: _, ...others } = { reasoning_effort: "high", temperature: 0.2, max_tokens: 9000 };
    expect(script.requests[1].body).toMatchObject(others);
  });

  test.each([
    [
      { effort: "off" },
      (body) => body.reasoning_effort === "none",
      "Reasoning is mandatory for this endpoint and cannot be disabled.",
    ],
    [{ temperature: 1.5 }, (body) => body.temperature > 1, "temperature: range: 0..1"],
    [{ maxOutputTokens: 50_000 }, (body) => body.max_tokens > 9000, "max_tokens is too large"],
  ])("remembers a refusal of %j, and still sends other values", async (refused, objects, words) => {
    const { script, ask } = await fussy(objects, words);
    await ask(refused);
    expect([(await ask(refused)).withheld, (await ask(ALL)).withheld]).toEqual([Object.keys(refused), undefined]);
    expect(script.requests).toHaveLength(4);
  });

  test("tries without them when the server does not say what it minds", async () => {
    const { ask } = await fussy((body) => body.reasoning_effort, "Bad request");
    expect((await ask({ effort: "low" })).withheld).toEqual(["effort"]);
  });
});
