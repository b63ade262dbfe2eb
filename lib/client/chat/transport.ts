import { type ChatTransport, DefaultChatTransport, type UIMessageChunk } from "ai";
import type { ChatChunk, ChatMessage } from "../../protocol/messages.ts";
import { request } from "../api.ts";
import { connectionsAreScarce, takeConnection } from "./connections.ts";
import { pace } from "./pace.ts";

const http = new DefaultChatTransport<ChatMessage>({ fetch: request });

/** One request and its stream. It is given to the SDK's `Chat` as a request's `metadata`. */
export type Exchange = {
  /** The one message that the server reads, and what it replaces. Absent when watching. */
  send?: { message: ChatMessage; trigger?: "regenerate-message"; messageId?: string };
  onChunk(chunk: ChatChunk): void;
};

type Way = ChatTransport<ChatMessage>;

async function open<Opened>(exchange: Exchange, ask: (way: Way) => Promise<Opened>): Promise<Opened> {
  if (connectionsAreScarce()) {
    try {
      return await ask((await import("./socket.ts")).socket);
    } catch {
      // A proxy may not pass WebSockets. Asking twice is safe: the request names its run, or the hook that it answers.
    }
  }
  takeConnection(exchange);
  return ask(http);
}

function follow(stream: ReadableStream<UIMessageChunk>, exchange: Exchange): ReadableStream<ChatChunk> {
  const tap = new TransformStream<ChatChunk, ChatChunk>({
    transform(chunk, controller) {
      exchange.onChunk(chunk);
      controller.enqueue(chunk);
    },
  });
  return (stream as ReadableStream<ChatChunk>).pipeThrough(pace()).pipeThrough(tap);
}

export const transport: ChatTransport<ChatMessage> = {
  resumeStreamIsReplay: true,
  async sendMessages({ metadata, ...options }) {
    const exchange = metadata as Required<Exchange>;
    const { message, trigger = "submit-message", messageId } = exchange.send;
    const stream = await open(exchange, (way) =>
      way.sendMessages({ ...options, messages: [message], trigger, messageId }),
    );
    return follow(stream, exchange);
  },
  async reconnectToStream({ metadata, ...options }) {
    const exchange = metadata as Exchange;
    const stream = await open(exchange, (way) => way.reconnectToStream(options));
    return stream && follow(stream, exchange);
  },
};
