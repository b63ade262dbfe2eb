// A client's request in the terms of the model layer.
import type { JSONSchema7, LanguageModelV4FunctionTool } from "@ai-sdk/provider";
import type { Controls } from "../models/controls.ts";
import type { StepRequest } from "../models/model.ts";
import { badField, promptOf } from "./prompt.ts";
import type { CompletionBody } from "./schemas.ts";

function toolsOf({ tools }: CompletionBody): LanguageModelV4FunctionTool[] {
  const names = new Set<string>();
  return (tools ?? []).map(({ function: { name, description, parameters, strict } }, n) => {
    if (names.has(name)) throw badField(`tools.${n}.function.name`, "is the name of an earlier tool");
    names.add(name);
    const inputSchema = (parameters ?? { type: "object", properties: {} }) as JSONSchema7;
    return { type: "function", name, description: description ?? undefined, inputSchema, strict: strict || undefined };
  });
}

function toolChoiceOf({ tool_choice: choice, tools }: CompletionBody): Controls["toolChoice"] {
  if (!choice || choice === "auto") return undefined;
  if (choice === "none") return tools?.length ? { type: "none" } : undefined;
  if (!tools?.some((tool) => choice === "required" || tool.function.name === choice.function.name))
    throw badField("tool_choice", 'asks for a tool that is not in "tools"');
  return choice === "required" ? { type: "required" } : { type: "tool", toolName: choice.function.name };
}

function responseFormatOf({ response_format: format }: CompletionBody): Controls["responseFormat"] {
  if (format?.type !== "json_schema") return format?.type === "json_object" ? { type: "json" } : undefined;
  const { schema, strict, ...naming } = format.json_schema;
  return { type: "json", ...naming, schema: schema as JSONSchema7, strict: strict ?? false };
}

function controlsOf(body: CompletionBody): Controls {
  const stopSequences = [body.stop ?? []].flat().filter(Boolean);
  return {
    toolChoice: toolChoiceOf(body),
    responseFormat: responseFormatOf(body),
    stopSequences: stopSequences.length > 0 ? stopSequences : undefined,
    topP: body.top_p ?? undefined,
    seed: body.seed ?? undefined,
    // A penalty of 0 is none, which a model without penalties can give too.
    frequencyPenalty: body.frequency_penalty || undefined,
    presencePenalty: body.presence_penalty || undefined,
  };
}

export function stepRequestOf(body: CompletionBody, userId: string): Omit<StepRequest, "signal"> {
  const effort = body.reasoning_effort ?? undefined;
  // Writing to a cache can cost extra, which a single question never earns back.
  const goesOn = body.prompt_cache_key || body.messages.some(({ role }) => role === "assistant");
  return {
    prompt: promptOf(body.messages),
    tools: toolsOf(body),
    effort: effort === "none" || effort === "minimal" ? "off" : effort,
    temperature: body.temperature ?? undefined,
    maxOutputTokens: body.max_completion_tokens ?? body.max_tokens ?? undefined,
    controls: controlsOf(body),
    cacheKey: goesOn ? `${userId}/${body.prompt_cache_key ?? ""}` : undefined,
    insists: true,
    // OpenAI's clients try again by themselves, and the two would multiply.
    retries: false,
  };
}
