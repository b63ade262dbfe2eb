import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { expect, test } from "vitest";
import { modelsOf } from "../../lib/models/models-of.ts";
import { call, hang, overflow, refuse } from "../support/model-server.ts";
import { image, never, step, tool, useModelServer, user } from "./stepping.ts";

const fixture = useModelServer();
const resolve = (own) => modelsOf(own).resolve([], {}, never);
const real = () => resolve(createOpenAICompatible({ name: "own", baseURL: fixture.server.url })("main"));
const fake = (specificationVersion, doStream) =>
  resolve({ specificationVersion, provider: "p", modelId: "m", doStream });

test("a program's model is retried, calls tools and reports an overflow like any other", async () => {
  const script = fixture.server.script(
    refuse(503, "Busy", { "retry-after": "0" }),
    call(["look", { at: 1 }]),
    overflow,
  );
  expect(await step(await real(), [user(script.tag)], { tools: [tool("look")] })).toMatchObject({
    retries: [{ message: "Busy" }],
    result: { calls: [{ tool: "look", input: { at: 1 } }] },
  });
  expect((await step(await real(), [user(script.tag)])).error.code).toBe("overflow");
});

test("an abort closes its connection", async () => {
  const script = fixture.server.script(hang("One", "Two"));
  const { text, error } = await step(await real(), [user(script.tag)], { on: (_, abort) => abort() });
  expect([text, error]).toEqual(["One", "stopped"]);
  await script.requests[0].closed;
});

test("an abort rejects even if the model ignores it", async () => {
  const controller = new AbortController();
  const model = await fake("v4", () => new Promise(() => controller.abort("stopped")));
  expect((await step(model, [user("Hi")], { signal: controller.signal })).error).toBe("stopped");
});

test("a model of version 2 gets files, and ends, in its own shapes", async () => {
  const model = await fake("v2", async ({ prompt }) => ({
    stream: ReadableStream.from([
      { type: "text-delta", id: "0", delta: String(prompt[0].content[0].data) },
      { type: "finish", finishReason: "length", usage: { inputTokens: 3, outputTokens: 4 } },
    ]),
  }));
  expect(await step(model, [user(image("bytes"))])).toMatchObject({
    text: "bytes",
    result: { finish: "length", usage: { inputTokens: 3, outputTokens: 4 } },
  });
});

test("what is no model is refused", () => {
  expect(() => modelsOf("gpt-5")).toThrow(/language model of the AI SDK/);
});
