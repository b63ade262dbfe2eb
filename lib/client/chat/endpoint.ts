// A Saywhen server as a chat's client uses it. Our page and `useSaywhenChat` both go through this file.
import { type ChatTransport, DefaultChatTransport, type UIMessageChunk } from "ai";
import type { ChatChunk, ChatMessage } from "../../protocol/messages.ts";
import type { Receipt } from "../../protocol/receipt.ts";
import { type checkedFetch, fetchJson, hasStatus, isTemporary } from "../http.ts";
import { pace } from "./pace.ts";

/** `base` is the path under which the routes are, such as `/api`. */
export type Endpoint = { base: string; fetch: typeof checkedFetch };

const RETRY_MS = 2000;
const STOP_PATIENCE_MS = 500;

export const chatUrl = ({ base }: Endpoint, id: string, path = ""): string =>
  `${base}/chat/${encodeURIComponent(id)}${path}`;

/** Goes with each message, so that the model is told the person's day and not the server's. */
export const timeZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Sends only the last message, since the server has the others. A `body` with a `callId` answers that call's hook. */
export function httpTransport(endpoint: Endpoint): ChatTransport<ChatMessage> {
  return new DefaultChatTransport({
    api: `${endpoint.base}/chat`,
    fetch: endpoint.fetch,
    prepareSendMessagesRequest: ({ id, messages, trigger, messageId, body }) =>
      body?.callId
        ? { api: chatUrl(endpoint, id, "/answer"), body }
        : { body: { ...body, id, messages: messages.slice(-1), trigger, messageId } },
  });
}

/** Paces a run's stream, and shows each chunk to `onChunk` before the SDK takes it. */
export function observe(
  stream: ReadableStream<UIMessageChunk>,
  onChunk: (chunk: ChatChunk) => void,
): ReadableStream<ChatChunk> {
  const tap = new TransformStream<ChatChunk, ChatChunk>({
    transform(chunk, controller) {
      onChunk(chunk);
      controller.enqueue(chunk);
    },
  });
  return (stream as ReadableStream<ChatChunk>).pipeThrough(pace()).pipeThrough(tap);
}

/** Resolves after a pause, or as soon as the browser is online again. */
export function timeToRetry(): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, RETRY_MS);
    function wake(): void {
      clearTimeout(timer);
      globalThis.removeEventListener?.("online", wake);
      resolve();
    }
    globalThis.addEventListener?.("online", wake);
  });
}

export type StopRequest = {
  chatId: string;
  /** Absent for a compaction. Such a Stop is tried only once: later it could hit something else. */
  runId?: string;
  /** The run's stream, if it is being read. `accepted` says whether the server took its request. */
  stream?: { accepted: Promise<boolean>; drop(): unknown };
  /** The Stop did not get through, and will be sent again. */
  onDelay(error: unknown): void;
};

/**
 * The user's Stop, sent until it arrives. Gives the run's receipt, or nothing if the server has no such run.
 *
 * The SDK's own `stop()` drops the stream, so the server would see a mere disconnect and the marker would never come.
 * This names the run and leaves its stream open. If the request is stuck behind streams for want of a connection, the
 * stream is dropped after all, and the Stop that follows still makes the ending the user's.
 */
export async function deliverStop(
  endpoint: Endpoint,
  { chatId, runId, stream, onDelay }: StopRequest,
): Promise<Receipt | undefined> {
  async function post(): Promise<Receipt | undefined> {
    for (;;) {
      try {
        return await fetchJson<Receipt>(endpoint.fetch, chatUrl(endpoint, chatId, "/stop"), { body: { runId } });
      } catch (error) {
        if (hasStatus(error, 404)) return undefined;
        stream?.drop();
        if (!runId || !isTemporary(error)) throw error;
        onDelay(error);
        await timeToRetry();
      }
    }
  }
  // Dropping a request that has not been taken yet would leave Stop with no run to find.
  setTimeout(() => stream?.accepted.then(stream.drop), STOP_PATIENCE_MS);
  const receipt = await post();
  if (receipt || !stream) return receipt;
  // The run's own request has still not arrived. It is given up, and stopped if it got there meanwhile.
  await stream.drop();
  return post();
}
