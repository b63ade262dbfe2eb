// The JSON of a Chat Completions request, in the form that the most servers take.
import type { LanguageModelV4FilePart, LanguageModelV4Message, LanguageModelV4ToolCallPart } from "@ai-sdk/provider";
import { chatControls } from "../../controls.ts";
import { resultsIn, textOfResult, withTextResults } from "../../dialects/adapt-prompt.ts";
import type { Outgoing } from "../../dialects/dialect.ts";
import type { Json } from "../../failure.ts";
import { CACHE_CONTROL } from "../claude.ts";

type Content<Role> = Extract<LanguageModelV4Message, { role: Role }>["content"];

function imageOf({ data, mediaType }: LanguageModelV4FilePart): Json {
  if (data.type !== "data") throw new TypeError("An image in a prompt must hold its own bytes.");
  const base64 = typeof data.data === "string" ? data.data : Buffer.from(data.data).toString("base64");
  return { type: "image_url", image_url: { url: `data:${mediaType};base64,${base64}` } };
}

/** Every server takes a string; not all take a list of parts. */
function userContent(parts: Content<"user">): string | Json[] {
  if (!parts.every((part) => part.type === "text")) {
    return parts.map((part) => (part.type === "text" ? { type: "text", text: part.text } : imageOf(part)));
  }
  const isSetOff = (all: string, next: string): boolean => !all || all.endsWith("\n") || next.startsWith("\n");
  return parts.reduce((all, { text }) => (isSetOff(all, text) ? all + text : `${all}\n\n${text}`), "");
}

function toolCall({ toolCallId, toolName, input, providerOptions }: LanguageModelV4ToolCallPart): Json {
  const thought_signature = providerOptions?.chat?.thoughtSignature;
  return {
    id: toolCallId,
    type: "function",
    function: { name: toolName, arguments: JSON.stringify(input) },
    extra_content: thought_signature ? { google: { thought_signature } } : undefined,
  };
}

/** Reasoning goes back in the field that it came in. What came in tags stays out, as the models' own templates have it. */
function assistantMessage(parts: Content<"assistant">): Json {
  let text = "";
  const calls: Json[] = [];
  const reasoning: Json = {};
  for (const part of parts) {
    const { spelling, reasoningDetails } = part.providerOptions?.chat ?? {};
    if (reasoningDetails) reasoning.reasoning_details = reasoningDetails;
    if (part.type === "text") text += part.text;
    else if (part.type === "tool-call") calls.push(toolCall(part));
    else if (part.type === "reasoning" && part.text && spelling !== "tags") {
      const field = spelling === "reasoning" ? "reasoning" : "reasoning_content";
      reasoning[field] = `${reasoning[field] ?? ""}${part.text}`;
    }
  }
  if (calls.length === 0) return { role: "assistant", content: text, ...reasoning };
  return { role: "assistant", content: text || null, ...reasoning, tool_calls: calls };
}

function messagesOf(message: LanguageModelV4Message): Json[] {
  switch (message.role) {
    case "system":
      return [{ role: "system", content: message.content }];
    case "user":
      return [{ role: "user", content: userContent(message.content) }];
    case "assistant":
      return [assistantMessage(message.content)];
    case "tool":
      return resultsIn(message).map(({ toolCallId, output }) => ({
        role: "tool",
        tool_call_id: toolCallId,
        content: textOfResult(output),
      }));
  }
}

/** Other models are cached unasked, or not at all. Whichever gateway is in between, the name tells whose a model is. */
function cachingOf(model: string, cacheKey: string): Json {
  if (/(^|[/.])claude-/.test(model)) return { cache_control: CACHE_CONTROL };
  return /^(openai\/)?(gpt-|o)\d/.test(model) ? { prompt_cache_key: cacheKey } : {};
}

export function chatBody(model: string, request: Outgoing): Json {
  const { prompt, tools, effort, temperature, maxOutputTokens, cacheKey, controls } = request;
  const functions = tools.map(({ name, description, inputSchema, strict }) => ({
    type: "function",
    function: { name, description, parameters: inputSchema, strict },
  }));
  return {
    model,
    max_tokens: maxOutputTokens,
    reasoning_effort: effort === "off" ? "none" : effort,
    temperature,
    ...(controls && chatControls(controls)),
    ...(cacheKey && cachingOf(model, cacheKey)),
    messages: withTextResults(prompt).flatMap(messagesOf),
    tools: functions.length > 0 ? functions : undefined,
    stream: true,
    stream_options: { include_usage: true },
  };
}
