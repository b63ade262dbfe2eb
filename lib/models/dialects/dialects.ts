// How model servers differ. An address does not tell which kind a server is, so its refusals do.
// To teach Saywhen a new one, add a row here, and the server's words to tests/models/dialects.test.ts.
import type { Withheld } from "../../protocol/receipt.ts";
import type { Failure, Json } from "../failure.ts";
import * as bodies from "./adapt-body.ts";
import * as prompts from "./adapt-prompt.ts";

export type Dialect = {
  /** Stored with what was learned of a model, so it never changes. */
  name: string;
  /** Matched against the whole error, whatever its status. */
  refusal: RegExp;
  /** The refusal is about what this one chat holds, and says nothing of the model. */
  forget?: true;
  /** Also worth a try when a request is refused in words that no row knows. */
  lastResort?: true;
  /** What the model then goes without. The receipt says so. */
  withholds?: Withheld;
  /** Changes the request before the AI SDK's provider sees it, for any API. */
  prompt?: (request: prompts.Prompted) => prompts.Prompted;
  /** Changes the JSON that the provider made of it. */
  body?: (body: Json) => Json;
};

/** Has each of the patterns, in any order. */
const all = (...patterns: RegExp[]): RegExp =>
  new RegExp(`^${patterns.map(({ source }) => `(?=.*(?:${source}))`).join("")}`, "is");

const any = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "is");

const UNWANTED =
  /not (currently |yet )?(support|allow|permit|enabled|accept|available)|n't (support|accept)|unsupported|unknown|unrecogni[sz]ed|unexpected|extra.(input|field|forbidden)|additional propert/;
const WANTED = /missing|must (be passed|include|contain|be provided|be present)|required|requires/;
const IMAGE = /image|\bvision|multi-?modal|mmproj/;

/** The first row that matches a refusal, and that would change the request, is tried next. */
export const DIALECTS: readonly Dialect[] = [
  // Mistral, older Azure, Databricks.
  { name: "no-stream-options", refusal: /stream_options|include_usage/i, body: bodies.without("stream_options") },
  // OpenAI's reasoning models over Chat Completions.
  { name: "max-completion-tokens", refusal: /max_completion_tokens/i, body: bodies.withMaxCompletionTokens },
  // OpenAI, for an organisation that is not verified.
  { name: "no-reasoning-summary", refusal: /reasoning\.summary|reasoning summar/i, body: bodies.without("reasoning") },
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
  // A signature or encrypted reasoning from before the key or the model's version changed.
  {
    name: "stale-extras",
    refusal: /signature|encrypted.content|thinking.{0,3}block|type 'reasoning'|\brs_\w+/i,
    forget: true,
    prompt: prompts.withoutExtras,
  },

  // Gemini over Chat Completions, and llama.cpp's grammars, know only a part of JSON Schema.
  {
    name: "plain-schemas",
    refusal: /function_?declarations|schema conversion|invalid schema for|unable to generate parser|parse grammar/i,
    prompt: prompts.withPlainSchemas,
  },
  {
    name: "no-tools",
    refusal: any(
      /(not|n't|that) (currently |yet )?support (tools|tool.(use|call)|function)/, // Ollama, OpenRouter, DeepSeek
      /(\btools|tool.(use|calling|calls)|function.calling)\W* (is |are )?(not (yet )?(supported|enabled)|unsupported)/,
      /(unsupported|unknown|unrecognized) [a-z ]+\W+tools(?![\w[]|\.\w)/, // OpenAI, Azure
      /enable-auto-tool-choice|requires --jinja/, // vLLM and llama.cpp, started without them
    ),
    withholds: "tools",
    prompt: prompts.withoutTools,
  },
  // Looser words may be about one tool or one call, so the next step offers tools again.
  {
    name: "troubled-by-tools",
    refusal: all(/^(?!.*tool_use_failed)/, /\btools?\b|tool_choice|function.call/, UNWANTED),
    forget: true,
    withholds: "tools",
    prompt: prompts.withoutTools,
  },
  // Gemma's template, and o1-mini.
  {
    name: "no-system",
    refusal: any(
      all(/system.? (role|message|prompt|instruction)|role.{0,30}system|developer instruction/, UNWANTED),
      /roles must alternate|only user and assistant/,
    ),
    prompt: prompts.withoutSystem,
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
    prompt: prompts.withoutImages,
  },
  // A picture that is corrupt, too large or one too many. The newest is the one that the user cares about.
  {
    name: "bad-older-image",
    refusal: all(IMAGE),
    forget: true,
    lastResort: true,
    withholds: "images",
    prompt: prompts.withoutOlderImages,
  },
  {
    name: "bad-image",
    refusal: all(IMAGE),
    forget: true,
    lastResort: true,
    withholds: "images",
    prompt: prompts.withoutImages,
  },
  // Templates that take no `null` for the text beside a call.
  { name: "no-null-content", refusal: all(/content/, /null|none|string/), body: bodies.withoutNullContent },
];

/** Tags in which a model without a reasoning parser writes its reasoning, ahead of its answer. */
export const REASONING_TAGS: readonly (readonly [open: string, close: string])[] = [
  ["<think>", "</think>"],
  ["<thinking>", "</thinking>"],
  ["<thought>", "</thought>"],
  ["[THINK]", "[/THINK]"],
];

/** Finish reasons that are not OpenAI's. Any other means that the model finished. */
export const FINISH_REASONS: Record<string, "length" | "content_filter" | "error"> = {
  length: "length",
  max_tokens: "length",
  model_length: "length",
  model_context_window_exceeded: "length",
  content_filter: "content_filter",
  safety: "content_filter",
  sensitive: "content_filter",
  error: "error",
  abort: "error",
  network_error: "error",
  insufficient_system_resource: "error",
  malformed_function_call: "error",
};

const OVERFLOW = any(
  /context.?(length|window|size|limit).{0,40}(exceed|overflow|too (small|long))/, // OpenAI's code, llama.cpp, LiteLLM
  /(exceed|greater than|longer than|larger than|overflow|reached).{0,60}context.(length|window|size|limit)/, // most
  /maximum (context|prompt|model|input|sequence) length/, // OpenAI, OpenRouter, vLLM, Mistral, xAI
  /(prompt|input|conversation|messages?)( is| was| are)? too long/, // Anthropic, Bedrock, Ollama
  /(input|prompt) (token count|tokens|length).{0,40}exceed/, // Google, Copilot
  /reduce the length of the (messages|prompt|input)/, // Groq, Cerebras
  /tokens?, but the configured context size/, // DS4
  /exceeded model token limit|prompt exceeds max length/, // Kimi, Z.ai
  /context (the )?overflow|exceed_context_size|n_keep.{0,20}n_ctx/, // LM Studio, llama.cpp
  /max_new_tokens.{0,3} must be <=|`inputs` must have less than|range of input length/, // TGI, Together, Alibaba
);
/** Cohere's and others' words for an overflow, unless they come with a 429. */
const TOO_MANY_TOKENS = /too many (input )?tokens|token limit exceeded/i;
/** Limits on tokens by the minute are worded much like an overflow. */
const RATE_LIMIT = /rate.?limit|per.min|\bTPM\b|throttl|quota/i;

export function isOverflow({ kind, status, body }: Failure): boolean {
  if (kind !== "refused" || RATE_LIMIT.test(body)) return false;
  return status === 413 || OVERFLOW.test(body) || (status !== 429 && TOO_MANY_TOKENS.test(body));
}

/** Comes as a 429, but no wait cures it. */
export const OUT_OF_CREDIT = /insufficient.(quota|balance|credit|funds)|credit balance|billing_hard_limit/i;
/** Google and xAI refuse a key with a 400. */
export const REFUSED_KEY = /api.key.(not valid|invalid|expired)|(incorrect|invalid).api.key/i;
/** A path that the server does not have. LM Studio says so with a 200. */
export const UNKNOWN_ROUTE = /unexpected endpoint|no such (path|route)/i;
