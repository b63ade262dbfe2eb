import { expect, test } from "vitest";
import { z } from "zod";
import { ApiError } from "../../lib/client/http.ts";
import { check } from "../../lib/http/check.ts";
import { ProviderBody } from "../../lib/protocol/accounts.ts";
import { ChatChanges } from "../../lib/protocol/chat-requests.ts";
import type { Refusal } from "../../lib/protocol/errors.ts";
import { RunBody } from "../../lib/protocol/requests.ts";

function refusalOf(schema: z.ZodType, value: unknown) {
  try {
    check(schema, value, "The body");
  } catch (error) {
    return error as Refusal;
  }
  throw new Error("It was accepted.");
}

test.each([
  [RunBody, {}, "text", 'The field "text" must be text.'],
  [RunBody, [], undefined, "The body must be an object."],
  [RunBody, { text: "", timeoutMs: 0 }, "timeoutMs", 'The field "timeoutMs" must be more than 0.'],
  [RunBody, { text: "", onDisconnect: 1 }, "onDisconnect", 'The field "onDisconnect" must be "stop" or "continue".'],
  [ChatChanges, { title: "" }, "title", 'The field "title" must be at least 1 character.'],
  [ChatChanges, { colour: "red" }, undefined, 'There is no field "colour".'],
  [z.object({ a: z.array(z.boolean()) }), { a: [true, 0] }, "a.1", 'The field "a.1" must be true or false.'],
])("refusal %# names its field in a sentence", (schema, value, field, message) => {
  expect(refusalOf(schema, value)).toMatchObject({ code: "malformed", facts: { field }, message });
});

test("the page says it without the program's name for the field", () => {
  const { code, message, facts } = refusalOf(ProviderBody, { name: "Work", baseUrl: "http://a.test", apiKey: 1 });
  expect(new ApiError(400, { code, message, ...facts })).toMatchObject({
    field: "apiKey",
    message: "The API key must be text.",
  });
});
