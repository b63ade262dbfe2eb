// Changes to the JSON of a request. Each leaves alone a body that it does not concern.
import { isJson, type Json } from "../failure.ts";

const omit = (object: Json, ...fields: string[]): Json =>
  Object.fromEntries(Object.entries(object).filter(([field]) => !fields.includes(field)));

const inAssistantMessages =
  (change: (message: Json) => Json) =>
  (body: Json): Json => {
    if (!Array.isArray(body.messages)) return body;
    const messages = body.messages.map((message: Json) => (message.role === "assistant" ? change(message) : message));
    return { ...body, messages };
  };

const inCalls = (change: (call: Json, index: number) => Json): ((body: Json) => Json) =>
  inAssistantMessages((message) =>
    Array.isArray(message.tool_calls) ? { ...message, tool_calls: message.tool_calls.map(change) } : message,
  );

export const without =
  (field: string) =>
  (body: Json): Json =>
    omit(body, field);

export function withMaxCompletionTokens(body: Json): Json {
  return body.max_tokens ? { ...omit(body, "max_tokens"), max_completion_tokens: body.max_tokens } : body;
}

export function withoutReasoningBesideTools(body: Json): Json {
  return body.tools ? { ...body, reasoning_effort: "none" } : body;
}

export function withoutSummary(body: Json): Json {
  if (!isJson(body.reasoning)) return body;
  return body.reasoning.effort ? { ...body, reasoning: omit(body.reasoning, "summary") } : omit(body, "reasoning");
}

export function withoutThinkingConfig(body: Json): Json {
  const { generationConfig } = body;
  return isJson(generationConfig) ? { ...body, generationConfig: omit(generationConfig, "thinkingConfig") } : body;
}

export const withoutReasoning = inAssistantMessages((message) =>
  omit(message, "reasoning_content", "reasoning", "reasoning_details"),
);

/** Kimi takes an empty string for a missing field. */
export const withReasoningEverywhere = inAssistantMessages((message) => ({
  ...message,
  reasoning_content: message.reasoning_content || message.reasoning || " ",
}));

export const withoutSignatures = inCalls((call) => omit(call, "extra_content"));

/** Google's documented stand-in, for the first call of a step that has no signature of its own. */
const NO_SIGNATURE = { google: { thought_signature: "skip_thought_signature_validator" } };
export const withSignatureEverywhere = inCalls((call, index) =>
  index === 0 ? { extra_content: NO_SIGNATURE, ...call } : call,
);

export const withoutNullContent = inAssistantMessages((message) => ({ ...message, content: message.content ?? "" }));
