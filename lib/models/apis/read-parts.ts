// Reads the stream of an AI SDK model into the listener's events and the step's result.
import type { LanguageModelV4StreamPart, SharedV4ProviderMetadata } from "@ai-sdk/provider";
import { Failure, failureOf } from "../failure.ts";
import type { StepResult } from "../model.ts";
import type { Kind, Output } from "../output.ts";
import { stepResult, validName, type WrittenCall } from "./api.ts";
import { sdkUsage } from "./usage.ts";

type Part = LanguageModelV4StreamPart;
type Finish = Extract<Part, { type: "finish" }>;

function resultOf({ finishReason, usage }: Finish, calls: WrittenCall[]): StepResult {
  const { unified, raw } = finishReason;
  if (unified === "content-filter") throw new Failure("filtered", raw);
  if (unified === "error" || unified === "interrupted") throw new Failure("broke-off", raw);
  return stepResult(unified === "length" ? "length" : "stop", calls, sdkUsage(usage));
}

/** For the AI SDK's options and metadata, which are both kept under the provider's name. */
export function mergeByProvider(
  known: SharedV4ProviderMetadata = {},
  more: SharedV4ProviderMetadata = {},
): SharedV4ProviderMetadata {
  const additions = Object.entries(more).map(([provider, fields]) => [provider, { ...known[provider], ...fields }]);
  return { ...known, ...Object.fromEntries(additions) };
}

export async function readParts(
  stream: ReadableStream<Part>,
  output: Output,
  signal: AbortSignal,
  onPart?: (part: Part) => void,
): Promise<StepResult> {
  const reader = stream.getReader();
  const cancel = () => void reader.cancel().catch(() => {});
  const extras = new Map<string, SharedV4ProviderMetadata>();
  const announced = new Set<string>();
  /** The calls whose input is still coming, by the provider's id, which a later call may have again. */
  const growing = new Map<string, { key: number; tool: string }>();
  let callsBegun = 0;
  const calls: WrittenCall[] = [];
  let finish: Finish | undefined;

  function write(kind: Kind, part: Extract<Part, { type: `${Kind}-${"start" | "delta" | "end"}` }>): void {
    if ("delta" in part) output.delta(kind, part.delta);
    const key = kind + part.id;
    // A part's metadata comes in pieces, with its start, its deltas and its end.
    if (part.providerMetadata) extras.set(key, mergeByProvider(extras.get(key), part.providerMetadata));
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
      onPart?.(part);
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
          if (part.providerExecuted) break;
          announce(part.id, part.toolName);
          growing.set(part.id, { key: callsBegun, tool: validName(part.toolName) });
          output.callInput(callsBegun++, validName(part.toolName), "");
          break;
        case "tool-input-delta": {
          const call = growing.get(part.id);
          if (call) output.callInput(call.key, call.tool, part.delta);
          break;
        }
        case "tool-call":
          if (part.providerExecuted) break;
          announce(part.toolCallId, part.toolName);
          calls.push({
            key: growing.get(part.toolCallId)?.key,
            name: part.toolName,
            args: part.input,
            extras: part.providerMetadata,
          });
          growing.delete(part.toolCallId);
          break;
        case "finish":
          finish = part;
          output.usage(sdkUsage(part.usage));
          break;
        case "error":
          throw failureOf(part.error);
      }
    }
  } finally {
    signal.removeEventListener("abort", cancel);
    cancel();
  }
  if (!finish) throw new Failure("broke-off");
  return resultOf(finish, calls);
}
