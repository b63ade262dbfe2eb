// One request in a provider's own API: OpenAI's Responses, Anthropic's Messages, or Google's Gemini.
import type { SharedV4ProviderOptions } from "@ai-sdk/provider";
import type { ProviderApi } from "../../protocol/providers.ts";
import { withoutLooseEnds } from "../dialects/adapt-prompt.ts";
import { isJson, type Json } from "../failure.ts";
import type { StepResult } from "../model.ts";
import type { Kind } from "../output.ts";
import type { Try } from "../step.ts";
import { readParts } from "./read-parts.ts";
import { asEvent, type Connection, streamThrough } from "./sdk-model.ts";

export type NativeApi = Exclude<ProviderApi, "chat">;

type Native = {
  options(model: string): SharedV4ProviderOptions;
  /** Whether the event says that the answer is whole. */
  isLast(event: Json): boolean;
  /** Adds fields that the AI SDK's provider insists on, and that other servers of this API leave out. */
  complete?(event: Json): Json;
  /** What an event holds, if it only adds text to the part that `place` names. */
  plainDelta?(event: Json): { kind: Kind; text: unknown; place: unknown } | undefined;
};

const NATIVES: Record<NativeApi, Native> = {
  responses: {
    // With `store: false` OpenAI keeps nothing, so reasoning has to come to us, encrypted, to cross a tool call.
    options: (model) => ({
      openai: {
        store: false,
        reasoningSummary: "auto",
        ...(!/^(gpt-[34]|chatgpt)/.test(model) && { include: ["reasoning.encrypted_content"] }),
      },
    }),
    isLast: ({ type }) => type === "response.completed" || type === "response.incomplete",
    complete: (event) =>
      isJson(event.response)
        ? { ...event, response: { created_at: 0, model: "", ...event.response } }
        : { output_index: 0, ...event },
    plainDelta({ type, delta: text, item_id, summary_index }) {
      if (type === "response.output_text.delta") return { kind: "text", text, place: item_id };
      if (type !== "response.reasoning_summary_text.delta") return undefined;
      return { kind: "reasoning", text, place: `${item_id} ${summary_index}` };
    },
  },
  anthropic: {
    options: () => ({}),
    isLast: ({ type }) => type === "message_stop",
    plainDelta({ delta, index: place }) {
      if (!isJson(delta)) return undefined;
      if (delta.type === "text_delta") return { kind: "text", text: delta.text, place };
      return delta.type === "thinking_delta" ? { kind: "reasoning", text: delta.thinking, place } : undefined;
    },
  },
  google: {
    options: () => ({ google: { thinkingConfig: { includeThoughts: true } } }),
    isLast: ({ candidates, promptFeedback }) =>
      Boolean(Array.isArray(candidates) && candidates[0]?.finishReason) ||
      Boolean(isJson(promptFeedback) && promptFeedback.blockReason),
  },
};

export async function sendNative(api: NativeApi, connection: Connection, attempt: Try): Promise<StepResult> {
  const { options, isLast, complete, plainDelta } = NATIVES[api];
  const { request, output } = attempt;
  // The provider's streams are slow. Once it has caught up within a part, that part's next deltas go round it.
  let unread = 0;
  let placeInProvider: unknown;
  let caughtUp = false;
  let broken: { error: unknown } | undefined;

  function relay(event: Json, provider: ReadableStreamDefaultController<Uint8Array>): boolean {
    const delta = plainDelta?.(event);
    if (caughtUp && delta && delta.place === placeInProvider && typeof delta.text === "string") {
      output.delta(delta.kind, delta.text);
      return false;
    }
    placeInProvider = delta?.place;
    caughtUp = false;
    unread += 1;
    provider.enqueue(Buffer.from(asEvent(complete?.(event) ?? event)));
    return isLast(event);
  }

  const call = {
    prompt: withoutLooseEnds(request.prompt),
    providerOptions: options(connection.model),
    includeRawChunks: plainDelta !== undefined,
  };
  try {
    const stream = await streamThrough(connection, attempt, call, async (read) => {
      const start = (provider: ReadableStreamDefaultController<Uint8Array>) => {
        // Closed, not errored, even on a failure: an error would discard the text that is still on its way.
        read((event) => relay(event, provider))
          .catch((error) => (broken = { error }))
          .then(() => provider.close())
          .catch(() => {});
      };
      return new ReadableStream({ start });
    });
    const result = await readParts(stream, output, request.signal, ({ type }) => {
      if (type === "raw") unread -= 1;
      caughtUp = unread === 0 && (type === "text-delta" || type === "reasoning-delta");
    });
    if (!broken) return result;
  } catch (error) {
    broken ??= { error };
  }
  throw broken.error;
}
