// Reads the chunks of a Chat Completions stream. Text goes straight out; the rest is tidied and kept for the end.
import type { JSONObject } from "@ai-sdk/provider";
import { FINISH_REASONS } from "../../dialects/wordings.ts";
import { Failure, isJson, type Json, reported } from "../../failure.ts";
import type { StepResult, StepUsage } from "../../model.ts";
import type { Kind, Output } from "../../output.ts";
import { stepResult, validName, type WrittenCall } from "../api.ts";
import { chatUsage } from "../usage.ts";
import { type Call, CallDeltas } from "./call-deltas.ts";
import { ReasoningTags } from "./reasoning-tags.ts";

/** Where a server put its reasoning, which is where it gets it back. */
export type Spelling = "reasoning_content" | "reasoning" | "tags";

const listOf = (value: unknown): Json[] => [value].flat().filter(isJson);

/** Gemini signs a call, and wants the signature back with it. */
function signatureOf({ extraContent }: Call): string | undefined {
  const signature = isJson(extraContent) && isJson(extraContent.google) && extraContent.google.thought_signature;
  return typeof signature === "string" ? signature : undefined;
}

export class Chunks {
  /** OpenRouter's signed or encrypted reasoning. */
  readonly #reasoningDetails: JSONObject[] = [];
  readonly #output: Output;
  readonly #calls: CallDeltas;
  readonly #tags: ReasoningTags;
  #openReasoning: Spelling | undefined;
  #finishReason = "";
  #usage: StepUsage | undefined;

  constructor(output: Output, offered: readonly string[], isTagTheTopic: () => boolean) {
    this.#output = output;
    this.#tags = new ReasoningTags({
      write: (kind, text) => this.#write(kind, text, "tags"),
      markAsReasoning: () => {
        output.markAsReasoning();
        this.#openReasoning = "tags";
      },
      isTagTheTopic,
    });
    this.#calls = new CallDeltas(offered, {
      start: (name) => {
        this.flush(true);
        output.callStart(validName(name));
      },
      input: (key, name, piece) => output.callInput(key, validName(name), piece),
    });
  }

  /** Returns whether a finish reason has come. */
  push(chunk: Json): boolean {
    const choice: unknown = Array.isArray(chunk.choices) ? chunk.choices[0] : undefined;
    if (isJson(chunk.usage)) this.#count(chunk.usage);
    else if (isJson(chunk.x_groq) && isJson(chunk.x_groq.usage)) this.#count(chunk.x_groq.usage);
    if (!isJson(choice)) return false;

    if (isJson(choice.usage)) this.#count(choice.usage);
    if (isJson(choice.delta)) this.#take(choice.delta);
    else if (isJson(choice.message) && !this.#output.begun) {
      // A server that does not stream sends the whole message.
      this.#take(choice.message);
      this.#finishReason = "stop";
    }
    if (choice.error) throw reported(choice.error);
    const reason = choice.finish_reason;
    if (typeof reason === "string" && reason !== "" && reason !== "null") this.#finishReason = reason.toLowerCase();
    return this.#finishReason !== "";
  }

  /** Writes out what was held back. */
  flush(isCallNext = false): void {
    this.#tags.flush(isCallNext);
    this.#endReasoning();
  }

  result(): StepResult {
    const finish = FINISH_REASONS[this.#finishReason] ?? "stop";
    if (finish === "error") throw new Failure("broke-off", `its finish reason is "${this.#finishReason}"`);
    if (finish === "content_filter") throw new Failure("filtered", this.#finishReason);
    const calls = this.#calls.all().map((call, n): WrittenCall => {
      const thoughtSignature = signatureOf(call);
      // They are needed only to carry reasoning across calls, and may arrive after its text has ended.
      const reasoningDetails = n === 0 && this.#reasoningDetails.length > 0 ? this.#reasoningDetails : undefined;
      const chat = { ...(thoughtSignature && { thoughtSignature }), ...(reasoningDetails && { reasoningDetails }) };
      return {
        key: call.key,
        name: call.name,
        args: call.args,
        extras: thoughtSignature || reasoningDetails ? { chat } : undefined,
      };
    });
    return stepResult(finish, calls, this.#usage);
  }

  #count(usage: Json): void {
    this.#usage = chatUsage(usage) ?? this.#usage;
    this.#output.usage(this.#usage);
  }

  #take(delta: Json): void {
    const { reasoning_content, reasoning, reasoning_details, content, refusal, tool_calls, function_call } = delta;
    // Some servers send the same reasoning in both fields.
    if (reasoning_content) this.#write("reasoning", reasoning_content, "reasoning_content");
    else if (reasoning) this.#write("reasoning", reasoning, "reasoning");
    if (reasoning_content || reasoning) this.#tags.reasoningCameElsewhere();
    if (reasoning_details) for (const detail of listOf(reasoning_details)) this.#keep(detail as JSONObject);

    if (typeof content === "string") this.#tags.push(content);
    else if (content) for (const part of listOf(content)) this.#takePart(part);
    if (refusal) this.#write("text", refusal, "tags");
    if (tool_calls || function_call) {
      for (const call of [...listOf(tool_calls), ...listOf(function_call)]) this.#calls.push(call);
    }
  }

  /** Mistral's reasoning models send a list of parts. */
  #takePart({ type, text, thinking }: Json): void {
    if (type === "thinking") this.#tags.reasoningCameElsewhere();
    else if (typeof text === "string") this.#tags.push(text);
    for (const piece of [thinking].flat()) this.#write("reasoning", isJson(piece) ? piece.text : piece, "tags");
  }

  /** A detail's text comes in pieces and its signature last, but it is valid only whole. */
  #keep(detail: JSONObject): void {
    const last = this.#reasoningDetails.at(-1);
    const field = detail.type === "reasoning.text" ? "text" : detail.type === "reasoning.summary" ? "summary" : "";
    if (!field || !last || last.type !== detail.type || last.index !== detail.index || last.signature) {
      this.#reasoningDetails.push(detail);
      return;
    }
    const text = `${last[field] ?? ""}${detail[field] ?? ""}`;
    Object.assign(last, Object.fromEntries(Object.entries(detail).filter(([, value]) => value)), { [field]: text });
  }

  #write(kind: Kind, text: unknown, spelling: Spelling): void {
    if (typeof text !== "string") return;
    if (kind === "reasoning") this.#openReasoning = spelling;
    else if (this.#openReasoning) this.#endReasoning();
    this.#output.delta(kind, text);
  }

  #endReasoning(): void {
    const spelling = this.#openReasoning;
    this.#openReasoning = undefined;
    if (spelling && spelling !== "reasoning_content") this.#output.partEnd("reasoning", { chat: { spelling } });
  }
}
