// How our page's turns reach the server: over HTTP, or over a WebSocket once the browser's connections are scarce.
import type { ChatTransport, UIMessageChunk } from "ai";
import type { ChatChunk, ChatMessage } from "../../protocol/messages.ts";
import { request } from "../api.ts";
import { connectionsAreScarce, takeConnection } from "./connections.ts";
import { type Endpoint, httpTransport, observe } from "./endpoint.ts";

export const OUR_SERVER: Endpoint = { base: "/api", fetch: request };

const http = httpTransport(OUR_SERVER);

/** One request and its stream. It is given to the SDK's `Chat` as a request's `metadata`. */
export type Exchange = {
  /** What a new message replaces. */
  replacing?: { trigger?: "regenerate-message"; messageId?: string };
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

/** The SDK would parse all of a call's input again for each piece of it. The page reads it from `Live.inputs` instead. */
function forChat(stream: ReadableStream<UIMessageChunk>, { onChunk }: Exchange): ReadableStream<ChatChunk> {
  const withoutInputPieces = new TransformStream<ChatChunk, ChatChunk>({
    transform(chunk, controller) {
      if (chunk.type !== "tool-input-delta") controller.enqueue(chunk);
    },
  });
  return observe(stream, onChunk).pipeThrough(withoutInputPieces);
}

export const transport: ChatTransport<ChatMessage> = {
  resumeStreamIsReplay: true,
  async sendMessages({ metadata, ...options }) {
    const exchange = metadata as Exchange;
    const { trigger = "submit-message", messageId } = exchange.replacing ?? {};
    const stream = await open(exchange, (way) => way.sendMessages({ ...options, trigger, messageId }));
    return forChat(stream, exchange);
  },
  async reconnectToStream({ metadata, ...options }) {
    const exchange = metadata as Exchange;
    const stream = await open(exchange, (way) => way.reconnectToStream(options));
    return stream && forChat(stream, exchange);
  },
};
