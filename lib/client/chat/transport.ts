import { type ChatTransport, DefaultChatTransport, type UIMessageChunk } from "ai";
import type { ChatChunk, ChatMessage } from "../../protocol/messages.ts";
import { request } from "../api.ts";
import { pace } from "./pace.ts";

/** HTTP/1.1 gives a site six connections. Streams leave half of them to Stop, the sidebar and other tabs. */
const MOST_HTTP_STREAMS = 3;
const http = new DefaultChatTransport<ChatMessage>({ fetch: request });
const onHttp = new Set<Exchange>();

/** One request and its stream. It is given to the SDK's `Chat` as a request's `metadata`. */
export type Exchange = {
  /** The one message that the server reads, and what it replaces. Absent when watching. */
  send?: { message: ChatMessage; trigger?: "regenerate-message"; messageId?: string };
  onChunk(chunk: ChatChunk): void;
};

function connectionsAreScarce(): boolean {
  const [page] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return onHttp.size >= MOST_HTTP_STREAMS && !/^h[23]/.test(page?.nextHopProtocol ?? "");
}

async function connect(exchange: Exchange): Promise<ChatTransport<ChatMessage>> {
  if (connectionsAreScarce()) return (await import("./socket.ts")).socket;
  onHttp.add(exchange);
  return http;
}

export const releaseConnection = (exchange: Exchange): void => void onHttp.delete(exchange);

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
    const way = await connect(exchange);
    return follow(await way.sendMessages({ ...options, messages: [message], trigger, messageId }), exchange);
  },
  async reconnectToStream({ metadata, ...options }) {
    const exchange = metadata as Exchange;
    const stream = await (await connect(exchange)).reconnectToStream(options);
    return stream && follow(stream, exchange);
  },
};
