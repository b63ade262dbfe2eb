// One client's reading of a run's stream over HTTP, which keeps what it saw however the stream ends.
import { createParser } from "eventsource-parser";
import type { ChatChunk, ChatMessage } from "../../lib/protocol/messages.ts";
import type { Receipt } from "../../lib/protocol/receipt.ts";

export const endingOf = (receipt?: Receipt) => [receipt?.status, receipt?.reason].filter(Boolean).join(": ");
export const textOf = (message?: ChatMessage) =>
  message?.parts.map((part) => (part.type === "text" ? part.text : "")).join("") ?? "";

export class View {
  /** Of the reply, once that has begun. */
  status: number | undefined;
  runId: string | undefined;
  text = "";
  /** What running calls have printed. */
  output = "";
  /** By call id, at any depth: a sub-agent's text, or a draft's input. */
  readonly inCalls = new Map<string, string>();
  receipt: Receipt | undefined;
  /** The stream ended with `[DONE]`, and was not cut. */
  isWhole = false;
  /** Neither rejects. The status is `undefined` if the connection failed first. */
  readonly replied: Promise<number | undefined>;
  readonly ended: Promise<void>;
  readonly #tab = new AbortController();

  /** A POST if there is a body, else a GET. */
  constructor(url: string, body?: object, headers: Record<string, string> = {}) {
    const reply = fetch(url, {
      signal: this.#tab.signal,
      headers: { "content-type": "application/json", ...headers },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    this.ended = reply.then((response) => this.#read(response)).catch(() => {});
    this.replied = reply.then(({ status }) => status).catch(() => undefined);
  }

  /** Closes the connection, as closing a tab does. */
  leave() {
    this.#tab.abort();
  }

  async #read({ status, body }: Response) {
    this.status = status;
    const parser = createParser({ onEvent: ({ data }) => this.#take(data) });
    for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) parser.feed(text);
  }

  #take(data: string) {
    this.isWhole = data === "[DONE]";
    if (this.isWhole) return;
    const chunk: ChatChunk = JSON.parse(data);
    if (chunk.type === "start") this.runId = chunk.messageId;
    if (chunk.type === "text-delta") this.text += chunk.delta;
    if (chunk.type === "data-output") this.output += chunk.data.text;
    if ("messageMetadata" in chunk && chunk.messageMetadata) this.receipt = chunk.messageMetadata;
    this.#takeInCall(chunk);
  }

  #takeInCall(chunk: ChatChunk, subAgent?: string) {
    const add = (id: string, text: string) => this.inCalls.set(id, (this.inCalls.get(id) ?? "") + text);
    if (chunk.type === "text-delta" && subAgent) add(subAgent, chunk.delta);
    if (chunk.type === "tool-input-delta") add(chunk.toolCallId, chunk.inputTextDelta);
    if (chunk.type !== "data-subagent") return;
    for (const inner of chunk.data.chunks) this.#takeInCall(inner as ChatChunk, chunk.data.callId);
  }
}

/** The body of `POST /api/chat` for a user's message. */
export const saying = (id: string, text: string, options: object = {}) => ({
  id,
  messages: [{ role: "user", parts: [{ type: "text", text }] }],
  ...options,
});

/** The body of `POST /api/chat` that answers a hook: with true or false an approval, with anything else a question. */
export function answering(id: string, runId: string, toolCallId: string, answer: unknown, options: object = {}) {
  const state =
    typeof answer === "boolean"
      ? { state: "approval-responded", approval: { approved: answer } }
      : { state: "output-available", output: answer };
  const parts = [{ type: "dynamic-tool", toolCallId, ...state }];
  return { id, messages: [{ id: runId, role: "assistant", parts }], ...options };
}
