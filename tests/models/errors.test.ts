import { describe, expect, test } from "vitest";
import { MODEL_KEY, refuse, say } from "../support/model-server.ts";
import { useModelServer } from "./stepping.ts";

const { ask } = useModelServer();
const NOW = { "retry-after": "0" };
const stopAtRetry = { on: (event, abort) => event === "retry" && abort() };

const googleQuota = (quotaId, limit = 20) => ({
  error: { message: `Quota exceeded, limit: ${limit}`, details: [{ violations: [{ quotaId }] }, { retryDelay: "7s" }] },
});

describe("before its first output, a step is tried again", () => {
  test("three times, and then fails in the provider's words", async () => {
    const { error, retries } = await ask([429, 500, 529, 503].map((status) => refuse(status, `Busy ${status}`, NOW)));
    expect(retries.map(({ message }) => message)).toEqual(["Busy 429", "Busy 500", "Busy 529"]);
    expect(error.message).toMatch(/Busy 503\. Try again/);
  });

  test.each([
    ["a reset", (request) => request.response.destroy()],
    [
      "a reset after an empty chunk",
      (request) => {
        request.delta({ role: "assistant", content: "" });
        request.response.socket.end();
      },
    ],
    ["an overload inside a 200", (request) => request.event({ error: { type: "overloaded_error", message: "Busy" } })],
  ])("after %s", async (_, fault) => {
    expect(await ask([fault, say("Here.")])).toMatchObject({ text: "Here.", retries: [{}] });
  });

  test.each([
    [{ "retry-after": "30" }, 30_000],
    [{ "retry-after": "1.5" }, 1500],
    [{ "retry-after-ms": "20000", "retry-after": "21" }, 20_000],
    [{ date: "Sun, 06 Nov 1994 08:49:00 GMT", "retry-after": "Sun, 06 Nov 1994 08:49:37 GMT" }, 37_000],
  ])("after the wait in %j, which an abort ends", async (headers, waitMs) => {
    const { retries, error, script } = await ask(refuse(429, "Slow down", headers), stopAtRetry);
    expect([retries, error, script.requests.length]).toEqual([[{ waitMs, message: "Slow down" }], "stopped", 1]);
  });
});

test.each([
  [401, { error: { message: "Who?" } }, /refused the API key: Who\?.*Check/],
  [400, [{ error: { message: "API key not valid." } }], /refused the API key/],
  [403, { message: "Not in your region" }, /denied access: Not in your region/],
  [404, { error: { message: "model 'main' not found" } }, /does not have this model/],
  [429, { error: { message: "Pay up", code: "insufficient_quota" } }, /no credit left: Pay up/],
  [429, googleQuota("GenerateRequestsPerDayPerProjectPerModel-FreeTier"), /daily quota.*tomorrow/],
  [429, googleQuota("GenerateRequestsPerDayPerProjectPerModel-FreeTier", 0), /plan does not include this model/],
  [429, { error: { message: "Rate limit exceeded: free-models-per-day" } }, /daily quota/],
  [402, { error: { message: "You requested up to 65536 tokens, but can only afford 3." } }, /no credit left/],
  [422, { detail: [{ loc: ["body", "top_k"], msg: "Too high" }] }, /body\.top_k: Too high/],
  [400, { error: { message: "Provider returned error", metadata: { raw: '{"error":"Odd"}' } } }, /error: Odd\./],
  [200, { error: "Model crashed" }, /: Model crashed\./],
  [400, { error: "a\u0000b\ud83d" }, /: ab\ufffd\./],
])("%i %j fails at once, and says what to do", async (status, body, expected) => {
  const { error, script } = await ask((request) => request.json(status, body));
  expect([error.code, error.message, script.requests.length]).toEqual(["provider", expect.stringMatching(expected), 1]);
});

test("Google's quota by the minute is waited for", async () => {
  const quota = googleQuota("GenerateRequestsPerMinutePerProjectPerModel-FreeTier");
  expect((await ask((request) => request.json(429, quota), stopAtRetry)).retries).toMatchObject([{ waitMs: 7000 }]);
});

test("an account that can afford a shorter answer is asked for one", async () => {
  const poor = refuse(
    402,
    "It needs more credits, or fewer max_tokens. You requested up to 65536 tokens, but can only afford 30104.",
  );
  const { text, script } = await ask([poor, say("Here.")]);
  expect([text, script.requests[1].body.max_tokens]).toEqual(["Here.", 30104]);
});

test("a wait that is too long fails at once, and says how long", async () => {
  const { error, retries } = await ask(refuse(429, "Daily limit", { "retry-after": "1800" }));
  expect([error.message, retries]).toEqual([expect.stringMatching(/Daily limit.*30 minutes/), []]);
});

test("a web page is not quoted", async () => {
  const { error } = await ask((request) => request.response.end("<!DOCTYPE html>\n<html><body>Welcome</body></html>"));
  expect(error.message).toMatch(/it sent a web page\. Check/);
});

test("no message repeats the key, whole, in part or cut", async () => {
  const echo = `${MODEL_KEY} sk-test-***cdef ${"x".repeat(575)} ${MODEL_KEY}`;
  const { error, retries } = await ask([refuse(500, echo, NOW), refuse(401, echo)]);
  expect(error.message + retries[0].message).not.toMatch(/sk-|cdef/);
});

test.each([
  [400, "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens."],
  [400, "Prompt has 9000 tokens, but the configured context size is 8192 tokens"],
  [400, "litellm.ContextWindowExceededError"],
  [400, "Your input exceeds the context window of this model."],
  [400, "prompt is too long: 213462 tokens > 200000 maximum"],
  [400, "input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000"],
  [400, "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)."],
  [400, "This model's maximum prompt length is 131072 but the request contains 537812 tokens."],
  [400, "Please reduce the length of the messages or completion."],
  [500, "the request exceeds the available context size, try increasing it"],
  [200, "The number of tokens to keep from the initial prompt is greater than the context length."],
  [200, "Trying to keep the first 9000 tokens when context the overflows."],
  [422, "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4096."],
  [429, "Input is too long for requested model."],
  [413, ""],
  [413, "Request too large for model `m` on tokens per minute (TPM): Limit 8000, Requested 8457 (rate_limit_exceeded)"],
  [429, "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 342389."],
])("%i %j is an overflow", async (status, words) => {
  const { error, retries } = await ask(refuse(status, words));
  expect([error.code, retries]).toEqual(["overflow", []]);
});

test.each([
  [429, "Too many tokens, please wait before trying again."],
  [429, "Rate limit reached on tokens per min. Please reduce the length of the messages."],
  [500, "context deadline exceeded"],
])("%i %j is no overflow", async (status, words) => {
  expect((await ask([refuse(status, words, NOW), say("Here.")])).text).toBe("Here.");
});
