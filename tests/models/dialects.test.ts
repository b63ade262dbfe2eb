import { describe, expect, test, vi } from "vitest";
import { refuse, say } from "../support/model-server.ts";
import {
  assistant,
  called,
  image,
  memoryDocuments,
  never,
  open,
  result,
  step,
  tool,
  useModelServer,
  user,
} from "./stepping.ts";

const fixture = useModelServer();
const tools = [tool("look", { type: "object", properties: { at: { type: "string", pattern: "^\\d$" } } })];
const history = (tag) => [
  { role: "system", content: "Be brief." },
  user(tag, image("first")),
  assistant({ type: "reasoning", text: "Hm." }, called("aaaaaaaaa", { chat: { thoughtSignature: "signed" } })),
  result("aaaaaaaaa"),
  assistant(called("bbbbbbbbb")),
  result("bbbbbbbbb"),
];
const has = (text) => (body) => JSON.stringify(body).includes(text);
const assistants = (body) => body.messages.filter(({ role }) => role === "assistant");

/** A script that refuses, in these words, every request of which `objects` holds. */
function fussy(objects, status, words) {
  const script = fixture.server.script();
  const body = typeof words === "string" ? { error: { message: words } } : words;
  script.otherwise = (request) => (objects(request.body) ? request.json(status, body) : say("Fine.")(request));
  return script;
}

async function ask(models, prompt, model = "main") {
  return step(await models.resolve([fixture.server.provider], { model }, never), prompt, {
    tools,
    maxOutputTokens: 99,
  });
}

const forbidden = (...loc) => ({
  object: "error",
  message: { detail: [{ type: "extra_forbidden", loc, msg: "Extra inputs are not permitted", input: "is missing" }] },
});

test.each(
  [
    [has("stream_options"), 422, forbidden("body", "stream_options")],
    [has('"max_tokens"'), 400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."],
    [has("reasoning_content"), 400, "'messages.2' : property 'reasoning_content' is unsupported"],
    [has("reasoning_content"), 422, forbidden("body", "messages", 2, "reasoning_content")],
    [has("extra_content"), 400, "messages.2.tool_calls.0: property 'extra_content' is unsupported"],
    [
      (body) => assistants(body).some((message) => !message.reasoning_content),
      400,
      "thinking is enabled but reasoning_content is missing in assistant tool call message at index 4",
    ],
    [
      (body) => assistants(body).some((message) => !message.tool_calls[0].extra_content),
      400,
      [{ error: { message: "Function call is missing a thought_signature in functionCall parts." } }],
    ],
    [has('"tool'), 400, "registry.ollama.ai/library/gemma3:latest does not support tools"],
    [has('"tool'), 404, "No endpoints found that support tool use."],
    [has('"tool'), 400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
    [has('"tool'), 500, "tools param requires --jinja flag"],
    [has('"tool'), 400, "Unrecognized request argument supplied: tools"],
    [has('"tool'), 400, "`tool calling` is not supported with this model"],
    [has("pattern"), 400, "Unknown name \"pattern\" at 'tools[0].function_declarations[0].parameters'"],
    [
      (body) => body.reasoning_effort !== "none",
      400,
      "Function tools with reasoning_effort are not supported for main in /v1/chat/completions. Use /v1/responses.",
    ],
    [has('"system"'), 400, "System role not supported"],
    [has("image_url"), 400, "Invalid content type. image_url is only supported by certain models."],
    [has("image_url"), 400, "messages[1]: unknown variant `image_url`, expected `text`"],
    [has("image_url"), 404, "No endpoints found that support image input"],
    [has("image_url"), 500, "image input is not supported - hint: you may need to provide the mmproj"],
    [has('"content":null'), 400, "messages.2.content: Input should be a valid string"],
  ].map(([objects, status, words]) => [words, status, objects]),
)("the refusal %j is learned from once, for that model, also after a restart", async (words, status, objects) => {
  const script = fussy(objects, status, words);
  const documents = memoryDocuments();
  const models = open({}, documents);
  const requestsFor = async (...given) => {
    const before = script.requests.length;
    expect(await ask(given[0], history(script.tag), given[1])).toMatchObject({ text: "Fine.", retries: [] });
    return script.requests.length - before;
  };
  expect([await requestsFor(models), await requestsFor(models)]).toEqual([2, 1]);
  await models.close();
  const restarted = open({}, documents);
  expect([await requestsFor(restarted), await requestsFor(restarted, "other")]).toEqual([1, 2]);
  expect(script.faults).toEqual([]);
});

test("a server with several quirks teaches them all in one step", async () => {
  const script = fixture.server.script(
    refuse(400, "Unknown field stream_options"),
    refuse(400, "Tools are not supported"),
  );
  expect((await ask(open(), history(script.tag))).text).toBe("ok");
  expect(Object.keys(script.requests[2].body)).not.toContain("stream_options");
  expect(script.requests[2].prompt).toMatch(/Called look.*Seen\./s);
});

test("a change that led to no answer is not remembered", async () => {
  const script = fixture.server.script(refuse(400, "It does not support tools"), refuse(400, "No."));
  const models = open();
  expect((await ask(models, [user(script.tag)])).error.message).toContain("No.");
  await ask(models, [user(script.tag)]);
  expect(script.requests[2].toolNames).toEqual(["look"]);
});

test("one call that fails a server's check does not take the tools away", async () => {
  const error = { code: "tool_use_failed", message: "tool call validation failed: additionalProperties not allowed" };
  const script = fussy(has('"tools"'), 400, { error });
  expect((await ask(open(), [user(script.tag)])).error.message).toContain("validation failed");
});

test("a step says what it went without, and only if there was something", async () => {
  const script = fussy(has('"tools"'), 400, "It does not support tools");
  const model = await open().resolve([fixture.server.provider], {}, never);
  expect((await step(model, [user(script.tag)], { tools })).result.withheld).toEqual(["tools"]);
  expect((await step(model, [user(script.tag)])).result.withheld).toBeUndefined();
});

test("a lesson is dropped after a week, or when the provider is tested", async () => {
  const script = fussy(has('"tools"'), 400, "It does not support tools");
  const models = open();
  await ask(models, [user(script.tag)]);
  await models.check(fixture.server.provider, never);
  await ask(models, [user(script.tag)]);
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 8 * 24 * 3600 * 1000);
  await ask(models, [user(script.tag)]).finally(() => clock.mockRestore());
  expect(script.requests).toHaveLength(6);
});

describe("reasoning goes back as it came", () => {
  const details = (...list) => ({
    reasoning_details: list.map((one) => ({ type: "reasoning.text", index: 0, ...one })),
  });
  test.each([
    [[{ reasoning_content: "Hm." }], { reasoning_content: "Hm." }],
    [[{ reasoning: "H" }, { reasoning: "m." }], { reasoning: "Hm." }],
    [[{ content: "<think>Hm.</think>" }], {}],
    [
      [{ reasoning: "Hm.", ...details({ text: "H" }, { text: "m." }) }, details({ signature: "sig" })],
      { reasoning: "Hm.", ...details({ text: "Hm.", signature: "sig" }) },
    ],
  ])("%j", async (deltas, fields) => {
    const extra_content = { google: { thought_signature: "signed" } };
    const script = fixture.server.script((request) => {
      for (const delta of deltas) request.delta(delta);
      request.delta({ tool_calls: [{ function: { name: "look" }, extra_content }] });
      request.finish();
    });
    const first = await ask(open(), [user(script.tag)]);
    const stored = JSON.parse(JSON.stringify([...first.parts, called("aaaaaaaaa", first.result.calls[0].extras)]));
    await ask(open(), [user(script.tag), assistant(...stored), result("aaaaaaaaa")]);
    const tool_calls = [expect.objectContaining({ extra_content })];
    expect(script.requests[1].body.messages[1]).toEqual({ role: "assistant", content: null, tool_calls, ...fields });
  });
});

describe("images", () => {
  const holds = (data) => has(Buffer.from(data).toString("base64"));

  test("in a tool's result follow it in a user message", async () => {
    const script = fixture.server.script();
    const output = { type: "content", value: [{ type: "text", text: "A chart." }, image("chart")] };
    await ask(open(), [user(script.tag), assistant(called("aaaaaaaaa")), result("aaaaaaaaa", output)]);
    const [request] = script.requests;
    expect(request.texts("tool")[0]).toContain("A chart.");
    expect(holds("chart")(request.body.messages.at(-1))).toBe(true);
  });

  test.each([
    [400, "You uploaded an unsupported image. Please make sure it has one of these formats: png, jpeg."],
    [400, "Could not process image"],
    [500, "failed to decode image: unknown format"],
    [413, "Request Entity Too Large"],
    [400, "Bad request"],
  ])("one that is refused with %i %j gives way to a note, and a later one is still seen", async (status, words) => {
    const script = fussy(holds("corrupt"), status, words);
    const models = open();
    const prompt = [user(script.tag, image("corrupt"))];
    expect(await ask(models, prompt)).toMatchObject({ text: "Fine.", result: { withheld: ["images"] } });
    expect(script.requests.at(-1).prompt).toContain("did not accept it");
    expect((await ask(models, [...prompt, assistant("Fine."), user(image("sound"))])).text).toBe("Fine.");
    expect(holds("sound")(script.requests.at(-1).body)).toBe(true);
  });
});
