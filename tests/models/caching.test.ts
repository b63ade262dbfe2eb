import { expect, test } from "vitest";
import { refuse } from "../support/model-server.ts";
import { cachingAnthropic } from "./stand-ins/anthropic-cache.ts";
import { responses } from "./stand-ins/responses.ts";
import { startStandIn } from "./stand-ins/stand-in.ts";
import { assistant, called, never, open, result, step, useModelServer, user } from "./stepping.ts";

const fixture = useModelServer();
const system = { role: "system", content: "Be brief. ".repeat(500) };

async function claude() {
  const { standIn, counts } = cachingAnthropic();
  const { provider, queue } = await startStandIn("anthropic", standIn);
  const model = await open().resolve([provider], {}, never);
  const ask = async (prompt, options = { cacheKey: "chat" }) => (await step(model, prompt, options)).result.usage;
  return { ask, counts, queue };
}

test.each([1, 9, 10, 40])(
  "Claude reads all of the request before from its cache, after a step of %i calls",
  async (calls) => {
    const { ask } = await claude();
    const ids = Array.from({ length: calls }, (_, n) => `call${n}`);
    const results = { role: "tool", content: ids.flatMap((id) => result(id).content) };
    const { inputTokens } = await ask([system, user("Hi")]);
    const next = await ask([system, user("Hi"), assistant(...ids.map((id) => called(id))), results]);
    expect(next.cachedInputTokens).toBe(inputTokens);
  },
);

test("a new chat finds the system text cached, and a request that stands alone pays for no cache", async () => {
  const { ask } = await claude();
  expect((await ask([system, user("A title?")], {})).cacheWriteTokens).toBeUndefined();
  await ask([system, user("One")]);
  expect((await ask([system, user("Two")])).cachedInputTokens).toBeGreaterThan(1024);
});

test("a gateway that refuses breakpoints gets none", async () => {
  const { ask, queue } = await claude();
  queue.add(refuse(400, "cache_control: Extra inputs are not permitted"));
  await ask([system, user("Hi")]);
  expect(queue.requests.map(({ body }) => JSON.stringify(body).includes("cache_control"))).toEqual([true, false]);
});

test("OpenAI gets one key for each chat, however long its id", async () => {
  const { provider, queue, faults } = await startStandIn("responses", responses);
  const model = await open().resolve([provider], {}, never);
  for (const id of "aab") await step(model, [user("Hi")], { cacheKey: id.repeat(100) });
  const [first, second, third] = queue.requests.map(({ body }) => body.prompt_cache_key);
  expect([faults, first === second, first === third]).toEqual([[], true, false]);
});

test.each([
  ["anthropic/claude-sonnet-4.5", ["cache_control"]],
  ["openai/gpt-5", ["prompt_cache_key"]],
  ["openai/gpt-oss-120b", []],
])("over Chat Completions, %s is sent %j", async (model, fields) => {
  const script = fixture.server.script();
  await step(await open().resolve([fixture.server.provider], { model }, never), [user(script.tag)], {
    cacheKey: "chat",
  });
  expect(Object.keys(script.requests[0].body).filter((field) => field.includes("cache"))).toEqual(fields);
});
