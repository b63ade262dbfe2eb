// An answer as OpenAI's stream of chunks.
import type { Failure } from "../http/errors.ts";
import { EVENT_STREAM_HEADERS, HEARTBEAT_MS } from "../http/run-response.ts";
import { CLOSING_TAG } from "../models/apis/chat/closing-tag.ts";
import { type Ask, type Ending, headOf } from "./answer.ts";
import type { CompletionBody, FinishReason } from "./schemas.ts";

/**
 * The response waits for the model's first word, or for the first heartbeat, so that an early failure rejects and can
 * have its status. A later one is the stream's last event, which OpenAI's clients throw.
 */
export function streamedCompletion(
  ask: Ask,
  body: CompletionBody,
  describe: (error: unknown) => Failure,
): Promise<Response> {
  const head = { ...headOf(body), object: "chat.completion.chunk" };
  const withUsage = body.stream_options?.include_usage;
  const event = (data: object): string => `data: ${JSON.stringify(data)}\n\n`;
  const chunk = (delta: object, finish_reason: FinishReason | null = null): string =>
    event({ ...head, choices: [{ index: 0, delta, finish_reason }], usage: withUsage ? null : undefined });
  const lastChunks = ({ calls, reason, usage }: Ending): string =>
    [
      ...calls.map((call, index) => chunk({ tool_calls: [{ index, ...call }] })),
      chunk({}, reason),
      withUsage ? event({ ...head, choices: [], usage }) : "",
      "data: [DONE]\n\n",
    ].join("");

  return new Promise((resolve, reject) => {
    let events: ReadableStreamDefaultController<Uint8Array> | undefined;
    let isRead = true;

    function begin(): void {
      const stream = new ReadableStream<Uint8Array>({
        start(controller) {
          events = controller;
        },
        cancel() {
          isRead = false;
        },
      });
      resolve(new Response(stream, { headers: EVENT_STREAM_HEADERS }));
      write(chunk({ role: "assistant", content: "" }));
    }

    function write(text: string): void {
      if (!events) begin();
      if (isRead) events?.enqueue(Buffer.from(text));
    }

    const heartbeat = setInterval(write, HEARTBEAT_MS, ": waiting\n\n");
    ask({
      delta: (kind, text) => write(chunk(kind === "text" ? { content: text } : { reasoning_content: text })),
      // What was sent cannot be taken back, so the client gets the tag as the model wrote it.
      markAsReasoning: () => write(chunk({ content: CLOSING_TAG })),
    })
      .then(
        (ending) => write(lastChunks(ending)),
        (error: unknown) => (events ? isRead && write(event(describe(error).body)) : reject(error)),
      )
      .finally(() => {
        clearInterval(heartbeat);
        if (isRead) events?.close();
      });
  });
}
