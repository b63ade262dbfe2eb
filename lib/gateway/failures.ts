// What a client is told when its model gives no answer.
import { type Failure, failureOf, inOpenAiShape } from "../http/errors.ts";
import { NotTaken, type Refusable } from "../models/insist.ts";
import { ModelError } from "../models/model.ts";
import type { ErrorBody } from "../protocol/errors.ts";
import type { CompletionBody } from "./schemas.ts";

const FIELDS: Record<Refusable, keyof CompletionBody> = {
  images: "messages",
  tools: "tools",
  effort: "reasoning_effort",
  temperature: "temperature",
  maxOutputTokens: "max_tokens",
  topP: "top_p",
  stopSequences: "stop",
  seed: "seed",
  frequencyPenalty: "frequency_penalty",
  presencePenalty: "presence_penalty",
  toolChoice: "tool_choice",
  responseFormat: "response_format",
};

const failure = (status: number, error: ErrorBody["error"], headers = {}): Failure => ({
  status,
  headers,
  body: { error },
});

function notTaken({ what, tools, message: why }: NotTaken, body: CompletionBody): Failure {
  const fieldOf = (one: Refusable): string =>
    one === "maxOutputTokens" && body.max_completion_tokens ? "max_completion_tokens" : FIELDS[one];
  const names = [
    ...what.map((one) => (one === "images" ? "an image of this request" : `"${fieldOf(one)}" as it was given`)),
    ...tools.map((name) => `the tool "${name}"`),
  ];
  const message = `The model "${body.model}" does not take ${names.join(", nor ")}. ${why}`.trim();
  return failure(400, { code: "unsupported_parameter", message, field: fieldOf(what[0] ?? "tools") });
}

/** A provider's 401, 402 or 403 is about the server's key and credit. Passed on, it would blame the client's. */
function providerFailure({ code, message, refusal: { status = 502, retryAfterMs } = {} }: ModelError): Failure {
  if (code === "overflow") return failure(400, { code: "context_length_exceeded", message, field: "messages" });
  if (status === 404) return failure(404, { code: "not-found", message, field: "model" });
  if ([400, 413, 415, 422].includes(status)) return failure(400, { code: "provider", message });
  const headers = retryAfterMs === undefined ? {} : { "retry-after": String(Math.ceil(retryAfterMs / 1000)) };
  return failure(status === 429 ? 429 : 502, { code: "provider", message }, headers);
}

export function completionFailure(error: unknown, body: CompletionBody, onError: (error: unknown) => void): Failure {
  if (error instanceof NotTaken) return inOpenAiShape(notTaken(error, body));
  return inOpenAiShape(error instanceof ModelError ? providerFailure(error) : failureOf(error, onError));
}
