import { describe, expect, test } from "vitest";
import { refuse } from "../support/model-server.ts";
import { anthropic } from "./stand-ins/anthropic.ts";
import { google } from "./stand-ins/google.ts";
import { responses } from "./stand-ins/responses.ts";
import { startStandIn } from "./stand-ins/stand-in.ts";
import { assistant, called, image, never, open, result, step, tool, user } from "./stepping.ts";

const tools = [tool("look")];
const CALLING = { reasoning: ["H", "m."], text: ["Let me ", "see."], calls: [["look", { at: 1 }]] };

async function start(api, standIn) {
  const server = await startStandIn(api, standIn);
  const model = await open().resolve([server.provider], {}, never);
  return { ...server, ask: (prompt = [user("Hi")], options = {}) => step(model, prompt, { tools, ...options }) };
}

describe.each(Object.entries({ responses, anthropic, google }))("%s", (api, standIn) => {
  test("lists its models, and refuses a wrong key", async () => {
    const { provider } = await startStandIn(api, standIn);
    expect(await open().check(provider, never)).toMatchObject({ ok: true, models: [{ id: standIn.model }] });
    expect((await open().check({ ...provider, apiKey: "wrong" }, never)).problem).toMatch(/refused the API key/);
  });

  test("carries reasoning across a call, and takes an image as its result", async () => {
    const { ask, queue, reply, faults } = await start(api, standIn);
    queue.add(reply(CALLING));
    const first = await ask();
    expect(first).toMatchObject({
      reasoning: "Hm.",
      text: "Let me see.",
      started: ["look"],
      drafts: ['{"at":1}'],
      result: {
        finish: "stop",
        calls: [{ tool: "look", input: { at: 1 } }],
        usage: { inputTokens: 10, outputTokens: 5 },
      },
    });
    const stored = JSON.parse(JSON.stringify([...first.parts, called("aaaaaaaaa", first.result.calls[0].extras)]));
    const seen = result("aaaaaaaaa", { type: "content", value: [image("chart!")] });
    expect([(await ask([user("Hi"), assistant(...stored), seen])).text, faults]).toEqual(["ok", []]);
    const sent = JSON.stringify(queue.requests[1].body);
    expect(sent).toContain(`${api}-secret`);
    expect(sent).toContain(btoa("chart!"));
  });

  test.each([1, 2, 3, 5])("keeps deltas and signatures in order when events come %i at a time", async (size) => {
    const { ask, queue, send, eventsOf } = await start(api, standIn);
    const words = [..."abcdefgh"];
    queue.add(async (request) => {
      const events = eventsOf({ reasoning: words, text: words }, request);
      while (events.length > 0) await new Promise((next) => setTimeout(next, 2, send(request, events.splice(0, size))));
      request.response.end();
    });
    const { parts } = await ask();
    expect(parts.map(({ type, text }) => `${type} ${text}`)).toEqual(["reasoning abcdefgh", "text abcdefgh"]);
    expect(JSON.stringify(parts)).toContain(`${api}-secret`);
  });

  test("fails wherever its stream is cut, and hands over no call", async () => {
    const { ask, queue, send, eventsOf } = await start(api, standIn);
    const length = eventsOf(CALLING, {
      body: { generationConfig: { thinkingConfig: { includeThoughts: true } }, reasoning: { summary: "auto" } },
    }).length;
    for (let cut = 0; cut < length; cut++) {
      queue.add((request) => request.response.end(send(request, eventsOf(CALLING, request).slice(0, cut))));
      const { error, text } = await ask();
      expect(error?.message, `after ${cut} events`).toMatch(/broke off|empty/);
      if (cut === length - 1) expect(text).toBe("Let me see.");
    }
  });

  test("tries an error in the stream again only before the first output", async () => {
    const { ask, queue, send, eventsOf } = await start(api, standIn);
    const fail = (before) => (request) => send(request, [...before(request), standIn.error("Overloaded")]);
    queue.add(
      fail(() => []),
      fail((request) => eventsOf({ text: ["So far"] }, request).slice(0, -1)),
    );
    const { text, error, retries } = await ask();
    expect([text, retries.length, error.message]).toEqual(["So far", 1, expect.stringContaining("Overloaded")]);
  });

  test("closes its connection on an abort", async () => {
    const { ask, queue, send, eventsOf } = await start(api, standIn);
    queue.add((request) => send(request, eventsOf(CALLING, request).slice(0, -1)));
    expect(await ask(undefined, { on: (_, abort) => abort() })).toMatchObject({ reasoning: "H", error: "stopped" });
    await queue.requests[0].closed;
  });

  test("is sent no reasoning that nothing follows, and no blank text", async () => {
    const { ask, queue, reply, faults } = await start(api, standIn);
    queue.add(reply(CALLING));
    const [reasoning] = (await ask()).parts;
    await ask([user("Hi"), assistant("\n", "Well.", reasoning), user("And?")]);
    expect(faults).toEqual([]);
  });

  test("goes on without signatures that it no longer accepts", async () => {
    const { ask, queue, reply } = await start(api, standIn);
    queue.add(reply({ reasoning: ["Hm."], text: ["Yes."] }), refuse(400, "Invalid signature, or encrypted content"));
    const { parts } = await ask();
    expect((await ask([user("Hi"), assistant(...parts), user("And?")])).text).toBe("ok");
    expect(JSON.stringify(queue.requests[2].body)).not.toContain("-secret");
  });
});

test.each([
  ["responses", responses, "Your organization must be verified to generate reasoning summaries.", '"summary"'],
  ["responses", responses, "Encrypted content is not supported with this model.", "encrypted_content"],
  ["google", google, "Thinking is not enabled for this model.", "thinkingConfig"],
])("%s learns from a refusal of what it asks for by default", async (api, standIn, words, field) => {
  const { ask, queue } = await start(api, standIn);
  queue.add(refuse(400, words));
  expect((await ask()).text).toBe("ok");
  expect(queue.requests.map(({ body }) => JSON.stringify(body).includes(field))).toEqual([true, false]);
});

test("a Responses server may leave out the fields that llama.cpp does", async () => {
  const { ask, queue, send, eventsOf } = await start("responses", responses);
  queue.add((request) => {
    const sparse = (field, value) => (["created_at", "model", "output_index"].includes(field) ? undefined : value);
    request.response.end(send(request, JSON.parse(JSON.stringify(eventsOf(CALLING, request), sparse))));
  });
  expect(await ask()).toMatchObject({
    reasoning: "Hm.",
    text: "Let me see.",
    result: { calls: [{ input: { at: 1 } }] },
  });
});

test("Anthropic is asked to drop only the thinking that has gone stale, and is refused for it once", async () => {
  const { ask, queue, reply } = await start("anthropic", anthropic);
  queue.add(reply({ reasoning: ["Hm."], text: ["Yes."] }));
  const prompt = [user("Hi"), assistant(...(await ask()).parts), user("And?")];
  queue.add(refuse(400, "Invalid `signature` in `thinking` block. The block is bound to a different conversation."));
  expect([(await ask(prompt)).text, (await ask(prompt)).text, queue.requests.length]).toEqual(["ok", "ok", 4]);
  for (const { body, headers } of queue.requests.slice(2)) {
    expect(body.thinking).toEqual({ block_binding: { prefix_mismatch_behavior: "drop_block" } });
    expect(headers["anthropic-beta"]).toContain("thinking-binding-controls");
    expect(JSON.stringify(body)).toContain("anthropic-secret");
  }
});

test("a model that takes tools only over Responses gets them there from then on", async () => {
  const both = { ...responses, route: /completions|responses/, fault: (body) => body.input && responses.fault(body) };
  const { ask, queue } = await start("chat", both);
  queue.add(refuse(400, "Function tools with reasoning_effort are not supported. Please use /v1/responses instead."));
  expect([(await ask()).text, (await ask()).text]).toEqual(["ok", "ok"]);
  const sent = queue.requests.map(({ body }) => [body.input ? "responses" : "chat", body.tools.length]);
  expect(sent).toEqual([
    ["chat", 1],
    ["responses", 1],
    ["responses", 1],
  ]);
});
