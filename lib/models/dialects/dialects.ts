// How model servers differ. An address does not tell which kind a server is, so its refusals do.
// To teach Saywhen a new one, add a row here, and the server's words to tests/models/dialects.test.ts.
import * as bodies from "./adapt-body.ts";
import * as options from "./adapt-options.ts";
import * as prompts from "./adapt-prompt.ts";
import * as tools from "./adapt-tools.ts";
import type { Dialect, Outgoing } from "./dialect.ts";
import { all, any } from "./wordings.ts";

const UNWANTED =
  /not (currently |yet )?(support|allow|permit|enabled|accept|available)|n't (support|accept)|unsupported|unknown|unrecogni[sz]ed|unexpected|extra.(input|field|forbidden)|additional propert/;
const WANTED = /missing|must (be passed|include|contain|be provided|be present)|required|requires/;
const IMAGE = /image|\bvision|multi-?modal|mmproj/;
/** Groq's `tool_use_failed` is about a call that the model wrote, and not about the tools that it was offered. */
const NO_FAILED_CALL = /^(?!.*tool_use_failed)/;
const BAD_TOOL = all(
  NO_FAILED_CALL,
  any(
    /invalid (json |function |tool )?schema|invalid_function_parameters|invalid 'parameters' schema/, // OpenAI, xAI, vLLM
    /input_?schema|function_?declarations/, // Anthropic, Bedrock, Google
    /schema conversion|unable to generate parser|parse grammar/, // llama.cpp
    /\btools(\[\d+\]|\.\d+|",\d+)|tools\.function\.parameters/, // a path into the request
  ),
);
const TOO_MANY_TOOLS = any(
  /\btools\W+(array too long|maximum number of items)/, // OpenAI, Groq
  /maximum tools limit|too many (tools|functions)|number of (tools|functions)/, // xAI, and gateways
  /(at most|more than|maximum of|max of) \d+ (tools|function)/, // Google, Copilot
);
const LIMIT = /max_?(output_?|completion_|new_)?tokens/;
/** Not about reasoning in the history, where the error has a path into `messages`, nor about its summary. */
const BAD_EFFORT = all(
  /^(?!.*(messages\W+\d|summar))/,
  any(
    /effort|thinking.?(budget|level)|budget.?tokens|thinking\.type/,
    all(/\b(think|thinking|reasoning)\b/, any(UNWANTED, /mandatory|cannot be disabled|only works in/)),
  ),
);
/** Fewer tokens than this make no answer, and the person had better hear that the credit is gone. */
const FEWEST_USEFUL_TOKENS = 100;

const dropStaleThinking = (request: Outgoing): Outgoing => ({
  ...request,
  providerOptions: { anthropic: { thinking: { blockBinding: { prefixMismatchBehavior: "drop_block" } } } },
});

/** The first row that matches a refusal, and that would change the request, is tried next. */
export const DIALECTS: readonly Dialect[] = [
  // Mistral, older Azure, Databricks.
  { name: "no-stream-options", refusal: /stream_options|include_usage/i, body: bodies.without("stream_options") },
  // Gateways that pass on only the fields they know.
  { name: "no-caching", refusal: /cache_control|prompt_cache_key/i, request: options.without("cacheKey") },
  // vLLM and OpenRouter keep room in the window for the whole limit, where the answer may need far less.
  {
    name: "no-room-for-limit",
    refusal: all(/context (length|limit|window)/, any(LIMIT, /[1-9]\d* in the (completion|output)/)),
    forget: true,
    makesRoom: true,
    request: options.without("maxOutputTokens"),
  },
  {
    name: "limit-too-high",
    refusal: all(/^(?!.*afford)/, LIMIT, /too (large|high|big)|at most|less than|maximum|exceed|range|<=/),
    ...options.withoutSuchLimits,
  },
  // OpenAI's reasoning models over Chat Completions.
  { name: "max-completion-tokens", refusal: /max_completion_tokens/i, body: bodies.withMaxCompletionTokens },
  // The same models take tools there only with their reasoning off. That is left for gateways without Responses.
  {
    name: "responses-api",
    refusal: /tools with reasoning_effort|(use|only supported in)( the)? \/?v1\/responses/i,
    fallback: "no-reasoning-beside-tools",
    request: (request) => (request.api === "chat" ? { ...request, api: "responses" } : request),
  },
  {
    name: "no-reasoning-beside-tools",
    refusal: /tools with reasoning_effort/i,
    body: bodies.withoutReasoningBesideTools,
  },
  // OpenRouter reserves credit for the longest answer that the model could give.
  {
    name: "affordable-tokens",
    refusal: /can only afford/i,
    detail(error) {
      const tokens = Number(/can only afford (\d+)/i.exec(error)?.[1]);
      return tokens >= FEWEST_USEFUL_TOKENS ? String(tokens) : undefined;
    },
    forget: true,
    request: (request, most) => ({
      ...request,
      maxOutputTokens: Math.min(request.maxOutputTokens ?? Infinity, Number(most)),
    }),
  },
  // Responses, and the gateways in front of it, take no limit below 16.
  {
    name: "fewest-tokens",
    refusal: all(/max_\w*tokens/, /below minimum/),
    detail: (error) => /expected a value \S+ (\d+)/i.exec(error)?.[1],
    forget: true,
    request: (request, fewest) => ({ ...request, maxOutputTokens: Number(fewest) }),
  },
  { name: "no-limit", refusal: all(LIMIT, UNWANTED), request: options.without("maxOutputTokens") },
  { name: "no-temperature", refusal: /temperature/i, ...options.withoutThatTemperature },
  // Claude cannot begin to think between a call and its result.
  {
    name: "no-effort-within-turn",
    refusal: /must start with a thinking block/i,
    forget: true,
    request: options.without("effort"),
  },
  { name: "no-effort", refusal: BAD_EFFORT, ...options.withoutThatEffort },
  // OpenAI, for an organisation that is not verified, and for a model that does not reason.
  {
    name: "no-reasoning-summary",
    refusal: any(/reasoning\.summary|reasoning summar/, all(/\breasoning\b/, UNWANTED)),
    body: bodies.withoutSummary,
  },
  { name: "no-encrypted-reasoning", refusal: all(/encrypted.content/, UNWANTED), body: bodies.without("include") },
  // Gemma, and Gemini before 2.5.
  { name: "no-thoughts", refusal: all(/thinking|thoughts/, UNWANTED), body: bodies.withoutThinkingConfig },

  // DeepSeek and Kimi want the field even where there was no reasoning, or another model's.
  { name: "reasoning-required", refusal: all(/reasoning_content/, WANTED), body: bodies.withReasoningEverywhere },
  // Gemini over Chat Completions, for calls that another model made.
  { name: "signature-required", refusal: all(/thought.?signature/, WANTED), body: bodies.withSignatureEverywhere },
  // Groq, Cerebras, Mistral, and DeepSeek's first reasoner.
  { name: "no-reasoning", refusal: /reasoning_content|reasoning_details/i, body: bodies.withoutReasoning },
  { name: "no-reasoning-field", refusal: all(/\breasoning\b/, UNWANTED), body: bodies.withoutReasoning },
  { name: "no-signatures", refusal: all(/extra_content|thought_signature/, UNWANTED), body: bodies.withoutSignatures },
  // Claude binds its thinking to all that came before it. Asked to, Anthropic drops just the blocks that no longer fit.
  {
    name: "drop-stale-thinking",
    refusal: /bound to a different conversation|prefix_mismatch_behavior/i,
    fallback: "stale-extras",
    request: (request) => (request.api === "chat" ? request : dropStaleThinking(request)),
  },
  // A signature or encrypted reasoning from before the key or the model's version changed.
  {
    name: "stale-extras",
    refusal: /signature|encrypted.content|thinking.{0,3}block|type 'reasoning'|\brs_\w+/i,
    forget: true,
    request: prompts.withoutExtras,
  },

  { name: "most-tools", refusal: TOO_MANY_TOOLS, detail: tools.toolLimit, request: tools.withFewerTools },
  // One bad tool, from the mildest cure to the harshest. Mending loses the model no tool and no field.
  { name: "mended-schemas", refusal: BAD_TOOL, request: tools.withMendedSchemas, input: tools.withRealNames },
  // Gemini over Chat Completions, and llama.cpp's grammars, know only a part of JSON Schema.
  {
    name: "plain-schemas",
    refusal: /function_?declarations|schema conversion|unable to generate parser|parse grammar/i,
    request: tools.withPlainSchemas,
  },
  { name: "plain-schema-of", refusal: BAD_TOOL, detail: tools.blamedTool, request: tools.withPlainSchemaOf },
  { name: "without-tool", refusal: BAD_TOOL, detail: tools.blamedTool, request: tools.withoutTool },
  // The server does not say which tool it minds.
  { name: "plain-schemas-anyway", refusal: BAD_TOOL, request: tools.withPlainSchemas },
  { name: "no-mcp-tools", refusal: BAD_TOOL, forget: true, request: tools.withoutMcpTools },
  {
    name: "no-tools",
    refusal: any(
      /(not|n't|that) (currently |yet )?support (tools|tool.(use|call)|function)/, // Ollama, OpenRouter, DeepSeek
      /(\btools|tool.(use|calling|calls)|function.calling)\W* (is |are )?(not (yet )?(supported|enabled)|unsupported)/,
      /(unsupported|unknown|unrecognized) [a-z ]+\W+tools(?![\w[]|\.\w)/, // OpenAI, Azure
      /enable-auto-tool-choice|requires --jinja/, // vLLM and llama.cpp, started without them
    ),
    withholds: "tools",
    request: prompts.withoutTools,
  },
  // Looser words may be about one tool or one call, so the next step offers tools again.
  {
    name: "troubled-by-tools",
    refusal: all(NO_FAILED_CALL, /\btools?\b|tool_choice|function.call/, UNWANTED),
    forget: true,
    withholds: "tools",
    request: prompts.withoutTools,
  },
  // Gemma's template, and o1-mini.
  {
    name: "no-system",
    refusal: any(
      all(/system.? (role|message|prompt|instruction)|role.{0,30}system|developer instruction/, UNWANTED),
      /roles must alternate|only user and assistant/,
    ),
    request: prompts.withoutSystem,
  },

  // The first pattern keeps one bad picture from being taken for a model without sight.
  {
    name: "no-images",
    refusal: all(
      /^(?!.*(\bformat|mime|(media|image|file).type|image\/|corrupt|decod|animated|size|unsupported.image(?!.input)))/,
      IMAGE,
      any(UNWANTED, /only supported|not a multi-?modal|support image|missing data required/),
    ),
    withholds: "images",
    request: prompts.withoutImages,
  },
  // A picture that is corrupt, too large or one too many. The newest is the one that the user cares about.
  {
    name: "bad-older-image",
    refusal: all(IMAGE),
    forget: true,
    lastResort: true,
    withholds: "images",
    request: prompts.withoutOlderImages,
  },
  {
    name: "bad-image",
    refusal: all(IMAGE),
    forget: true,
    lastResort: true,
    withholds: "images",
    request: prompts.withoutImages,
  },
  // Templates that take no `null` for the text beside a call.
  { name: "no-null-content", refusal: all(/content/, /null|none|string/), body: bodies.withoutNullContent },
  // The server does not say what it minds.
  {
    name: "no-options",
    refusal: /invalid (request )?(param|argument)/i,
    forget: true,
    lastResort: true,
    request: options.without("effort", "temperature"),
  },
];
