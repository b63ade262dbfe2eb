// OpenAI's Chat Completions, as far as it is served. A field that is not here is refused by its name.
import { z } from "zod";
import { ModelOptions } from "../protocol/chat-options.ts";

const text = z.string().overwrite((value) => value.toWellFormed());
const ToolName = z.string().regex(/^[\w-]{1,64}$/, "expected 1 to 64 letters, digits, _ or -");
const JsonSchema = z.record(z.string(), z.unknown());

const TextPart = z.object({ type: z.literal("text"), text });
const RefusalPart = z.object({ type: z.literal("refusal"), refusal: text });
const ImagePart = z.object({
  type: z.literal("image_url"),
  image_url: z.object({ url: z.string().describe("A data URL in base64. No other address is fetched.") }),
});
const Part = z.discriminatedUnion("type", [TextPart, ImagePart, RefusalPart]);
export type Part = z.infer<typeof Part>;

const Content = z.union([text, z.array(Part)], 'expected text, or a list of parts of the type "text" or "image_url"');
export type Content = z.infer<typeof Content>;

const ToolCall = z.object({
  id: z.string(),
  type: z.literal("function").optional(),
  function: z.object({ name: ToolName, arguments: z.string() }),
});
export type ToolCall = z.infer<typeof ToolCall>;

/** Not strict: clients send an answer back with all that they, or another server, have added to it. */
const Message = z.discriminatedUnion("role", [
  z.object({ role: z.enum(["system", "developer"]), content: Content }),
  z.object({ role: z.literal("user"), content: Content, name: text.nullish() }),
  z.object({ role: z.literal("assistant"), content: Content.nullish(), tool_calls: z.array(ToolCall).nullish() }),
  z.object({ role: z.literal("tool"), content: Content, tool_call_id: z.string() }),
]);
export type Message = z.infer<typeof Message>;

const Tool = z.object({
  type: z.literal("function"),
  function: z.object({
    name: ToolName,
    description: text.nullish(),
    parameters: JsonSchema.nullish(),
    strict: z.boolean().nullish(),
  }),
});

const ToolChoice = z.union(
  [
    z.enum(["auto", "none", "required"]),
    z.object({ type: z.literal("function"), function: z.object({ name: ToolName }) }),
  ],
  'expected "auto", "none", "required" or one function',
);

const ResponseFormat = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["text", "json_object"]) }),
  z.object({
    type: z.literal("json_schema"),
    json_schema: z.object({
      name: ToolName,
      description: text.optional(),
      schema: JsonSchema,
      strict: z.boolean().nullish(),
    }),
  }),
]);

const penalty = z.number().min(-2).max(2).nullish();
const label = "It asks nothing of the model, and is neither kept nor passed on.";

export const CompletionBody = z.strictObject({
  model: z.string().regex(/^[^\0]{1,500}$/, "expected a name of 1 to 500 characters"),
  messages: z.array(Message).min(1),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  tools: z.array(Tool).nullish(),
  tool_choice: ToolChoice.nullish(),
  parallel_tool_calls: z.boolean().nullish(),
  response_format: ResponseFormat.nullish(),
  reasoning_effort: z.enum(["none", "minimal", "low", "medium", "high"]).nullish(),
  max_tokens: ModelOptions.shape.maxOutputTokens.nullable(),
  max_completion_tokens: ModelOptions.shape.maxOutputTokens.nullable(),
  temperature: ModelOptions.shape.temperature.nullable(),
  top_p: z.number().min(0).max(1).nullish(),
  stop: z.union([text, z.array(text)], "expected text, or a list of texts").nullish(),
  seed: z.int().nullish(),
  frequency_penalty: penalty,
  presence_penalty: penalty,
  prompt_cache_key: z.string().nullish(),
  user: z.string().nullish().describe(label),
  safety_identifier: z.string().nullish().describe(label),
  metadata: z.record(z.string(), z.unknown()).nullish().describe(label),
  // Many clients spell out these defaults.
  n: z.literal(1).nullish(),
  logprobs: z.literal(false).nullish(),
  store: z.literal(false).nullish(),
  logit_bias: z.record(z.string(), z.never("expected absent")).nullish(),
});
export type CompletionBody = z.infer<typeof CompletionBody>;

const Usage = z.object({
  prompt_tokens: z.int(),
  completion_tokens: z.int(),
  total_tokens: z.int(),
  prompt_tokens_details: z.object({ cached_tokens: z.int() }).optional(),
  completion_tokens_details: z.object({ reasoning_tokens: z.int() }).optional(),
  cost: z.number().optional().describe("US dollars. Absent if the model has no price."),
});
export type Usage = z.infer<typeof Usage>;

const FinishReason = z.enum(["stop", "length", "tool_calls"]);
export type FinishReason = z.infer<typeof FinishReason>;

export const Completion = z.object({
  id: z.string(),
  object: z.literal("chat.completion"),
  created: z.int(),
  model: z.string(),
  choices: z.array(
    z.object({
      index: z.literal(0),
      message: z.object({
        role: z.literal("assistant"),
        content: z.string().nullable(),
        refusal: z.null(),
        reasoning_content: z.string().optional(),
        tool_calls: z.array(ToolCall).optional(),
      }),
      logprobs: z.null(),
      finish_reason: FinishReason,
    }),
  ),
  usage: Usage,
});
export type Completion = z.infer<typeof Completion>;

export const ModelList = z.object({
  object: z.literal("list"),
  data: z.array(z.object({ id: z.string(), object: z.literal("model"), created: z.int(), owned_by: z.string() })),
});
export type ModelList = z.infer<typeof ModelList>;
