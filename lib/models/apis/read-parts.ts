// Reads the stream of an AI SDK model into the listener's events and the step's result.
import type {
  JSONObject,
  LanguageModelV4StreamPart,
  LanguageModelV4ToolCall,
  SharedV4ProviderMetadata,
} from "@ai-sdk/provider";
import { Failure, failureOf, isJson, parseJson } from "../failure.ts";
import type { ModelCall, StepResult } from "../model.ts";
import type { Kind, Output } from "../output.ts";

type Part = LanguageModelV4StreamPart;
type Finish = Extract<Part, { type: "finish" }>;

/** A name that the model made up goes back to it in the history, where strict servers check it. */
export const validName = (name: string): string =>
  name
    .trim()
    .replace(/[^\w-]/g, "_")
    .slice(0, 64) || "unnamed";

function callOf({ toolName, input, providerMetadata }: LanguageModelV4ToolCall, wasCut: boolean): ModelCall {
  const call = { tool: validName(toolName), input: {}, ...(providerMetadata && { extras: providerMetadata }) };
  const parsed = input.trim() === "" ? null : parseJson(input);
  // Some servers encode the arguments twice.
  const value = typeof parsed === "string" ? parseJson(parsed) : parsed;
  const isEmpty = value === null || (isJson(value) && Object.keys(value).length === 0);
  // A call that is cut before its first byte looks like one without arguments.
  if (wasCut && (isEmpty || !isJson(value))) return { ...call, invalid: "The token limit cut its arguments off." };
  if (isEmpty) return call;
  if (isJson(value)) return { ...call, input: value as JSONObject };
  return { ...call, invalid: `Its arguments are not a JSON object: ${input.slice(0, 200).toWellFormed()}` };
}

function resultOf({ finishReason, usage }: Finish, calls: LanguageModelV4ToolCall[]): StepResult {
  const { unified, raw } = finishReason;
  if (unified === "content-filter") throw new Failure("filtered", raw);
  if (unified === "error" || unified === "interrupted") throw new Failure("broke-off", raw);
  const finish = unified === "length" ? "length" : "stop";
  const [inputTokens = 0, outputTokens = 0] = [usage.inputTokens.total, usage.outputTokens.total];
  return {
    finish,
    calls: calls.map((call, n) => callOf(call, finish === "length" && n === calls.length - 1)),
    // Servers that do not count send zeros.
    ...(inputTokens + outputTokens > 0 && { usage: { inputTokens, outputTokens } }),
  };
}

/** A part's metadata comes in pieces, with its start, its deltas and its end. */
function merged(known: SharedV4ProviderMetadata = {}, more: SharedV4ProviderMetadata): SharedV4ProviderMetadata {
  const additions = Object.entries(more).map(([provider, fields]) => [provider, { ...known[provider], ...fields }]);
  return { ...known, ...Object.fromEntries(additions) };
}

export async function readParts(
  stream: ReadableStream<Part>,
  output: Pick<Output, "delta" | "partEnd" | "callStart">,
  signal: AbortSignal,
  onPart?: (part: Part) => void,
): Promise<StepResult> {
  const reader = stream.getReader();
  const cancel = () => void reader.cancel().catch(() => {});
  const extras = new Map<string, SharedV4ProviderMetadata>();
  const announced = new Set<string>();
  const calls: LanguageModelV4ToolCall[] = [];
  let finish: Finish | undefined;

  function write(kind: Kind, part: Extract<Part, { type: `${Kind}-${"start" | "delta" | "end"}` }>): void {
    if ("delta" in part) output.delta(kind, part.delta);
    const key = kind + part.id;
    if (part.providerMetadata) extras.set(key, merged(extras.get(key), part.providerMetadata));
    const whole = part.type.endsWith("end") && extras.get(key);
    if (!whole) return;
    extras.delete(key);
    output.partEnd(kind, whole);
  }

  function announce(id: string, tool: string): void {
    if (!announced.has(id)) output.callStart(validName(tool));
    announced.add(id);
  }

  signal.addEventListener("abort", cancel, { once: true });
  try {
    while (!signal.aborted) {
      const { value: part } = await reader.read();
      if (!part) break;
      switch (part.type) {
        case "text-start":
        case "text-delta":
        case "text-end":
          write("text", part);
          break;
        case "reasoning-start":
        case "reasoning-delta":
        case "reasoning-end":
          write("reasoning", part);
          break;
        case "tool-input-start":
          if (!part.providerExecuted) announce(part.id, part.toolName);
          break;
        case "tool-call":
          if (part.providerExecuted) break;
          announce(part.toolCallId, part.toolName);
          calls.push(part);
          break;
        case "finish":
          finish = part;
          break;
        case "error":
          throw failureOf(part.error);
      }
      onPart?.(part);
    }
  } finally {
    signal.removeEventListener("abort", cancel);
    cancel();
  }
  if (!finish) throw new Failure("broke-off");
  return resultOf(finish, calls);
}
