// One metered request, with its outcome in OpenAI's words.
import { randomUUID } from "node:crypto";
import type { MeteredRequest } from "../models/meter.ts";
import { ModelError, type StepListener, type StepRequest } from "../models/model.ts";
import type { Charge } from "../protocol/receipt.ts";
import type { Completion, CompletionBody, FinishReason, ToolCall, Usage } from "./schemas.ts";

export type Writer = Pick<StepListener, "delta" | "markAsReasoning">;
export type Ending = { calls: ToolCall[]; reason: FinishReason; usage: Usage };
/** Asks the model, and gives the writer its text as it comes. */
export type Ask = (writer: Writer) => Promise<Ending>;

const newId = (prefix: string): string => prefix + randomUUID().replaceAll("-", "");

/** What a completion, and each chunk of one, begins with. */
export const headOf = ({ model }: CompletionBody): Pick<Completion, "id" | "created" | "model"> => ({
  id: newId("chatcmpl-"),
  created: Math.floor(Date.now() / 1000),
  model,
});

function usageOf({ usage: { inputTokens, outputTokens, cachedInputTokens, reasoningTokens }, cost }: Charge): Usage {
  return {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
    prompt_tokens_details: cachedInputTokens === undefined ? undefined : { cached_tokens: cachedInputTokens },
    completion_tokens_details: reasoningTokens === undefined ? undefined : { reasoning_tokens: reasoningTokens },
    cost: cost?.usd,
  };
}

/** Calls are given only once they are whole: until then they may be cut off, or use a dialect's stand-in names. */
export const asking =
  (metered: MeteredRequest, request: StepRequest, body: CompletionBody): Ask =>
  async (writer) => {
    const result = await metered.send(request, { ...writer, partEnd() {}, callStart() {}, retry() {} });
    const wanted = body.parallel_tool_calls === false ? result.calls.slice(0, 1) : result.calls;
    const broken = wanted.find(({ invalid }) => invalid);
    if (broken && result.finish !== "length")
      throw new ModelError("provider", `The model's call of "${broken.tool}" cannot be used. ${broken.invalid}`);
    const calls = wanted
      .filter(({ invalid }) => !invalid)
      .map(
        ({ tool, input }): ToolCall => ({
          id: newId("call_"),
          type: "function",
          function: { name: tool, arguments: JSON.stringify(input) },
        }),
      );
    const reason = result.finish === "stop" && calls.length > 0 ? "tool_calls" : result.finish;
    return { calls, reason, usage: usageOf(metered.charge()) };
  };

export async function wholeCompletion(ask: Ask, body: CompletionBody): Promise<Completion> {
  const head = headOf(body);
  const written = { text: "", reasoning: "" };
  const { calls, reason, usage } = await ask({
    delta(kind, text) {
      written[kind] += text;
    },
    markAsReasoning() {
      written.reasoning += written.text;
      written.text = "";
    },
  });
  const message = {
    role: "assistant" as const,
    content: written.text || (calls.length > 0 ? null : ""),
    refusal: null,
    reasoning_content: written.reasoning || undefined,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
  const choices = [{ index: 0 as const, message, logprobs: null, finish_reason: reason }];
  return { ...head, object: "chat.completion", choices, usage };
}
