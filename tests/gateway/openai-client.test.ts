import { describe, expect, onTestFinished, test } from "vitest";
import { anthropic } from "../models/stand-ins/anthropic.ts";
import { google } from "../models/stand-ins/google.ts";
import { responses } from "../models/stand-ins/responses.ts";
import { startStandIn } from "../models/stand-ins/stand-in.ts";
import { breakOff, call, count, hang, overflow, refuse, say, silence } from "../support/model-server.ts";
import { useGateway } from "./support.ts";

const gateway = useGateway();

const PIXELS = "iVBORw0KGgoAAAANSUhEUg==";
const image = (url = `data:image/png;base64,${PIXELS}`) => ({ type: "image_url", image_url: { url } });
const user = (content) => ({ role: "user", content });
const parameters = { type: "object", properties: { city: { type: "string" } } };
const tools = [{ type: "function", function: { name: "weather", parameters } }];
const schemaFormat = { type: "json_schema", json_schema: { name: "place", schema: parameters } };

const bodyOf = (text, more = {}) => ({ model: "main", messages: [user(text)], ...more });
const ask = (text, more = {}, client = gateway.client) => client.chat.completions.create(bodyOf(text, more));
const stream = (text, more = {}, client = gateway.client) => client.chat.completions.stream(bodyOf(text, more));

async function connect({ name, api, baseUrl, apiKey, defaultModel }) {
  const { id } = await gateway.request("POST", "/api/providers", { name, api, baseUrl, apiKey, defaultModel });
  onTestFinished(() => gateway.request("DELETE", `/api/providers/${id}`));
  return id;
}

test("answers whole and streamed, counts both, and makes no chat", async () => {
  const { client, key } = await gateway.signUp("ada");
  const thinking = (request) => {
    request.reasoning("Hm.");
    say("Tea", "l.")(request);
  };
  const { tag } = gateway.model.script(thinking, say("Tea", "l."), say("Red."));
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
  expect(await ask(tag, {}, client)).toMatchObject({
    model: "main",
    choices: [{ message: { role: "assistant", content: "Teal.", reasoning_content: "Hm." }, finish_reason: "stop" }],
    usage,
  });
  const streamed = await stream(tag, { stream_options: { include_usage: true } }, client).finalChatCompletion();
  expect(streamed).toMatchObject({ choices: [{ message: { content: "Teal." }, finish_reason: "stop" }], usage });
  expect(await stream(tag, {}, client).finalChatCompletion()).not.toHaveProperty("usage");
  const { total } = await gateway.request("GET", "/api/usage", undefined, key);
  expect(total).toMatchObject({ inputTokens: 30, outputTokens: 15 });
  expect((await gateway.request("GET", "/api/chats", undefined, key)).chats).toEqual([]);
});

test("passes on every option, and adds nothing of Saywhen's own", async () => {
  const script = gateway.model.script();
  const same = {
    ...{ tools, tool_choice: { type: "function", function: { name: "weather" } }, response_format: schemaFormat },
    ...{ temperature: 0, top_p: 0.5, seed: 0, stop: ["END"], presence_penalty: 1, reasoning_effort: "low" },
  };
  await ask(script.tag, { ...same, max_completion_tokens: 77, n: 1, user: "someone", logprobs: null });
  expect(script.requests[0].body).toMatchObject({ ...same, max_tokens: 77, messages: [user(script.tag)] });
});

test("puts messages in any order into one that the strictest server takes", async () => {
  const script = gateway.model.script();
  const called = (city) => ({ id: city, function: { name: "weather", arguments: JSON.stringify({ city }) } });
  const result = (city, content) => ({ role: "tool", tool_call_id: city, content });
  const messages = [
    { role: "assistant", content: "Hello!" },
    { role: "system", content: "Be brief." },
    user(script.tag),
    user([{ type: "text", text: "Half a pair: \ud83d" }, image()]),
    { role: "assistant", content: null, tool_calls: [called("Oslo"), called("Lima")] },
    result("Lima", "Warm"),
    { role: "developer", content: [{ type: "text", text: "Use Celsius." }] },
    result("Oslo", "Cold"),
    user("And again?"),
    { role: "assistant", content: "", tool_calls: [called("Oslo")] },
    result("Oslo", ""),
  ];
  await ask("", { messages, tools });
  expect(script.faults).toEqual([]);
  expect(script.requests[0].texts("system")).toEqual(["Be brief.\n\nUse Celsius."]);
  expect(script.requests[0].texts("tool")).toEqual(["Cold", "Warm", "(empty)"]);
  expect(JSON.stringify(script.requests[0].body)).toContain(JSON.stringify(image()));
});

/** Two rounds of calls and then an answer, by the package's own loop. */
async function runTools(model, text, streamed) {
  const asked: string[] = [];
  const weather = ({ city }) => `Sunny in place ${asked.push(city)}`;
  const runner = gateway.client.chat.completions.runTools({
    ...bodyOf([{ type: "text", text }, image()], { model, stream: streamed, reasoning_effort: "low" }),
    tools: [{ type: "function", function: { name: "weather", parameters, parse: JSON.parse, function: weather } }],
  });
  expect(await runner.finalContent()).toBe("Done.");
  expect(asked).toEqual(["Oslo", "Lima", "Pune"]);
}
const inCity = (city): [string, object] => ["weather", { city }];
const ROUNDS = [[inCity("Oslo"), inCity("Lima")], [inCity("Pune")]];

test.for([true, false])("a client's tools work over several turns, with stream: %s", async (streamed) => {
  const script = gateway.model.script(...ROUNDS.map((calls) => call(...calls)), say("Done."));
  await runTools("main", script.tag, streamed);
  expect(script.requests[2].texts("tool")).toEqual([1, 2, 3].map((n) => `Sunny in place ${n}`));
});

describe.each(Object.entries({ responses, anthropic, google }))("%s", (api, standIn) => {
  test("a client's tools and image work over several turns", async () => {
    const { provider, queue, reply, faults } = await startStandIn(api, standIn);
    await connect(provider);
    queue.add(...ROUNDS.map((calls) => reply({ reasoning: ["Hm."], calls })), reply({ text: ["Done."] }));
    await runTools(standIn.model, "Look.", true);
    expect(faults).toEqual([]);
    for (const part of [PIXELS, "Sunny in place 3"]) expect(JSON.stringify(queue.requests[2].body)).toContain(part);
  });

  test("an option is sent in the API's own words, or refused before anything is sent", async () => {
    const { provider, queue } = await startStandIn(api, standIn);
    const model = `${await connect(provider)}/${standIn.model}`;
    const options = {
      tool_choice: ["required", /"tool_choice":("required"|\{"type":"any")|"mode":"ANY"/],
      response_format: [schemaFormat, /"json_schema"|"responseJsonSchema"/],
      stop: ["END", /"stop_?sequences":\["END"\]/i],
      top_p: [0.25, /"top_?p":0.25/i],
      temperature: [0.25, /"temperature":0.25/],
      seed: [7, /"seed":7/],
    };
    const lacking = { responses: ["stop", "top_p", "temperature", "seed"], anthropic: ["seed"], google: [] }[api];
    for (const [param, [value, spelling]] of Object.entries(options)) {
      const asking = ask("Hi", { model, tools, [param]: value });
      if (lacking.includes(param)) await expect(asking).rejects.toMatchObject({ status: 400, param });
      else expect(await asking.then(() => JSON.stringify(queue.requests.at(-1).body))).toMatch(spelling);
    }
    expect(queue.requests).toHaveLength(6 - lacking.length);
  });
});

test("parallel_tool_calls: false gives one call, and a broken call is never given", async () => {
  const half = (reason) => (request) => {
    request.delta({ tool_calls: [{ index: 0, id: "a", function: { name: "weather", arguments: '{"ci' } }] });
    request.finish(reason);
  };
  const { tag } = gateway.model.script(call(...ROUNDS[0]), half("length"), half("tool_calls"));
  expect((await ask(tag, { tools, parallel_tool_calls: false })).choices[0].message.tool_calls).toHaveLength(1);
  const [cut] = (await ask(tag, { tools })).choices;
  expect([cut.finish_reason, cut.message.tool_calls]).toEqual(["length", undefined]);
  await expect(ask(tag, { tools })).rejects.toThrow(/502 .*"weather" cannot be used/);
});

test("every listed name leads to its own provider, and an unknown one to none", async () => {
  const second = await startStandIn("anthropic", { ...anthropic, listing: { data: [{ id: "main" }] } });
  const id = await connect(second.provider);
  const names = (await gateway.client.models.list()).data.map((model) => model.id);
  expect(names).toEqual(["main", "maker/small", `${id}/main`, anthropic.model]);
  const first = gateway.model.script();
  for (const model of [...names, "environment/maker/unlisted"]) await ask(first.tag, { model });
  expect(first.requests.map(({ body }) => body.model)).toEqual(["main", "maker/small", "maker/unlisted"]);
  expect(second.queue.requests.map(({ body }) => body.model)).toEqual(["main", anthropic.model]);
  await expect(ask(first.tag, { model: "mian" })).rejects.toMatchObject({ status: 404, param: "model" });
});

test.for([
  [{ n: 2 }, '"n"'],
  [{ audio: {} }, '"audio"'],
  [{ logit_bias: { 5: 1 } }, '"logit_bias.5"'],
  [{ temperature: 3 }, '"temperature"'],
  [{ tool_choice: "required" }, '"tool_choice"'],
  [{ tools: [...tools, ...tools] }, '"tools.1.function.name"'],
  [{ messages: [user([image("https://pictures.example.test/a.png")])] }, '"messages.0.content.0.image_url.url"'],
  [{ messages: [user([{ type: "input_audio" }])] }, '"messages.0.content"'],
  [{ messages: [user("Hi"), { role: "tool", tool_call_id: "a", content: "" }] }, '"messages.1.tool_call_id"'],
  [{ messages: [user("Hi"), { role: "assistant", content: "Once" }] }, '"messages"'],
])("refuses %j by name", async ([more, name]) => {
  const refusal = { status: 400, type: "invalid_request_error", message: expect.stringContaining(name) };
  await expect(ask("Hi", more)).rejects.toMatchObject(refusal);
  expect(gateway.model.untagged.requests).toEqual([]);
});

test.for([
  ["This model does not support tools", { tools }, "tools"],
  ["Unsupported value: 'temperature'", { temperature: 0.2 }, "temperature"],
  ["Image input is not supported", {}, "messages"],
])("after “%s”, the model is not asked without it", async ([words, more, param]) => {
  const script = gateway.model.script(refuse(400, words));
  const asking = ask([{ type: "text", text: script.tag }, image()], { ...more, stream: true });
  const message = expect.stringContaining(words);
  await expect(asking).rejects.toMatchObject({ status: 400, code: "unsupported_parameter", param, message });
  expect(script.requests).toHaveLength(1);
});

test("errors have OpenAI's shape, and a status that says whose fault it is", async () => {
  const stranger = gateway.clientWith("wrong");
  await expect(stranger.models.list()).rejects.toMatchObject({ status: 401, type: "authentication_error" });
  await expect(gateway.client.get("/embeddings")).rejects.toMatchObject({ status: 404, param: null });
  const busy = refuse(429, "Slow down", { "retry-after": "7" });
  const { tag } = gateway.model.script(overflow, busy, refuse(401, "Bad key"), breakOff("Half"));
  await expect(ask(tag)).rejects.toMatchObject({ status: 400, code: "context_length_exceeded" });
  const limited = await ask(tag, { stream: true }).catch((error) => error);
  expect([limited.status, limited.type, limited.headers.get("retry-after")]).toEqual([429, "rate_limit_error", "7"]);
  await expect(ask(tag)).rejects.toMatchObject({ status: 502, type: "server_error" });
  await expect(stream(tag).finalContent()).rejects.toMatchObject({ type: "server_error", code: "provider" });
});

test.for([
  ["in a stream", true, hang("On")],
  ["before a stream's first word", true, silence],
  ["without a stream", false, hang("On")],
])("a client that leaves %s closes the provider's connection", async ([, streamed, step]) => {
  const script = gateway.model.script(step);
  const leaving = new AbortController();
  const asking = gateway.client.chat.completions.create(bodyOf(script.tag, { stream: streamed }), {
    signal: leaving.signal,
  });
  if (streamed && step !== silence) await asking;
  else asking.catch(() => {});
  await expect.poll(() => script.requests[0]?.isOpen).toBe(true);
  leaving.abort();
  await expect.poll(() => script.requests[0].isOpen).toBe(false);
});

test("rights hold, and a budget cuts a stream and refuses the next", async () => {
  const { id, client } = await gateway.signUp("bo");
  await gateway.request("PUT", "/api/prices", { model: "main", input: 0, output: 10_000 });
  await gateway.request("PATCH", `/api/users/${id}`, { models: ["main"], monthlyBudget: 0.2 });
  expect((await client.models.list()).data.map((model) => model.id)).toEqual(["main"]);
  const script = gateway.model.script(say("Cheap."), count());
  const other = ask(script.tag, { model: "maker/small" }, client);
  await expect(other).rejects.toMatchObject({ status: 403, type: "permission_error" });
  expect((await ask(script.tag, {}, client)).usage.cost).toBe(0.05);
  const overBudget = { code: "over-budget", type: "insufficient_quota" };
  await expect(stream(script.tag, {}, client).finalContent()).rejects.toMatchObject(overBudget);
  await expect.poll(() => script.requests[1].isOpen).toBe(false);
  await expect(ask(script.tag, { stream: true }, client)).rejects.toMatchObject({ status: 402, ...overBudget });
  expect(script.requests).toHaveLength(2);
});
