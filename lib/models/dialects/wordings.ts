// The many ways in which servers say the same thing.
import type { Failure } from "../failure.ts";

/** Has each of the patterns, in any order. */
export const all = (...patterns: RegExp[]): RegExp =>
  new RegExp(`^${patterns.map(({ source }) => `(?=.*(?:${source}))`).join("")}`, "is");

export const any = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "is");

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

/** Groq and OpenAI, of one request that is over a whole minute's allowance. No wait cures that, but a summary does. */
export const OVER_THE_ALLOWANCE = all(/request too large/, /tokens per min|\bTPM\b/);

export function isOverflow({ kind, status, body }: Failure): boolean {
  if (kind !== "refused") return false;
  if (RATE_LIMIT.test(body)) return OVER_THE_ALLOWANCE.test(body);
  return status === 413 || OVERFLOW.test(body) || (status !== 429 && TOO_MANY_TOKENS.test(body));
}

/** Google names a wait of seconds even for a daily quota. Groq's day rolls, so the wait that it names is true. */
export function isDayUsedUp({ status, body, retryAfterMs }: Failure): boolean {
  if (status !== 429) return false;
  return /quotaId\W+\w*PerDay/.test(body) || (retryAfterMs === undefined && /per.?day/i.test(body));
}

/** Google, of a model that the key's plan does not include. */
export const NO_QUOTA = /limit: 0\b/;
/** OpenAI's reasoning models fail a request whose limit ends before the answer begins. */
export const LIMIT_SPENT_ON_REASONING = /max_tokens or model output limit was reached/;
/** Comes as a 429, but no wait cures it. */
export const OUT_OF_CREDIT = /insufficient.(quota|balance|credit|funds)|credit balance|billing_hard_limit/i;
/** Google and xAI refuse a key with a 400. */
export const REFUSED_KEY = /api.key.(not valid|invalid|expired)|(incorrect|invalid).api.key/i;
/** A path that the server does not have. LM Studio says so with a 200. */
export const UNKNOWN_ROUTE = /unexpected endpoint|no such (path|route)/i;
