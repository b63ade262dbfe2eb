// The client's two HTTP transports, each behind a transport of ours that adds what a long-lived server needs.
import {
  type FetchLike,
  INTERNAL_ERROR,
  type RequestId,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch, type RequestInit } from "undici";
import { atMost } from "../../util/at-most.ts";
import type { HttpTarget } from "./config-entry.ts";
import { WrongTransport } from "./failures.ts";
import type { Link, MessageFilter } from "./link.ts";

const GOODBYE_MS = 500;
/** An SSE server names its endpoint as soon as its stream is open. A Streamable HTTP server's stream stays silent. */
const ENDPOINT_MS = 2000;

function dispatcherFor({ url, proxies }: HttpTarget): Dispatcher {
  // By default fetch gives up after five silent minutes. A call may work, and a person think, for longer.
  const patient = { headersTimeout: 0, bodyTimeout: 0 };
  if (/^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname)) return new Agent(patient);
  const variable = (name: string): string => proxies[name.toLowerCase()] ?? proxies[name] ?? "";
  return new EnvHttpProxyAgent({
    ...patient,
    httpProxy: variable("HTTP_PROXY"),
    httpsProxy: variable("HTTPS_PROXY"),
    noProxy: variable("NO_PROXY"),
  });
}

const fetchThrough = (dispatcher: Dispatcher): FetchLike =>
  ((url, init) => fetch(url, { ...(init as RequestInit), dispatcher }) as Promise<unknown>) as FetchLike;

/** On its own, the client waits for ever on a request whose stream broke, and leaves that of a cancelled one open. */
export function streamableTransport(target: HttpTarget, filter: MessageFilter): Link {
  const dispatcher = dispatcherFor(target);
  const inner = new StreamableHTTPClientTransport(new URL(target.url), {
    requestInit: { headers: target.headers },
    fetch: fetchThrough(dispatcher),
  });
  const unanswered = new Map<RequestId, AbortController>();
  let closing: Promise<void> | undefined;

  function failIfUnanswered(id: RequestId): void {
    const error = { code: INTERNAL_ERROR, message: "The connection broke off. The call may have had effects." };
    if (unanswered.delete(id)) link.onmessage?.({ jsonrpc: "2.0", id, error });
  }

  async function end(): Promise<void> {
    await atMost(GOODBYE_MS, inner.terminateSession()).catch(() => {});
    await inner.close();
    await dispatcher.destroy();
  }

  const link: Link = {
    hasPerRequestStream: true,
    get sessionId() {
      return inner.sessionId;
    },
    setProtocolVersion: (version) => inner.setProtocolVersion(version),
    start: () => inner.start(),
    async send(message, options) {
      if (!("method" in message)) return inner.send(message, options);
      if (!("id" in message)) {
        const cancelled = message.method === "notifications/cancelled";
        const stream = cancelled ? unanswered.get(message.params?.requestId as RequestId) : undefined;
        return inner.send(message, options).finally(() => stream?.abort());
      }
      const { id } = message;
      const stream = new AbortController();
      unanswered.set(id, stream);
      // From revision 2026-07-28 on, the client cancels a request by closing its stream, and brings a signal for that.
      const requestSignal = options?.requestSignal ?? stream.signal;
      requestSignal.addEventListener("abort", () => unanswered.delete(id));
      const onRequestStreamEnd = options?.onRequestStreamEnd ?? ((): void => failIfUnanswered(id));
      await inner.send(message, { ...options, requestSignal, onRequestStreamEnd }).catch((error) => {
        unanswered.delete(id);
        throw error;
      });
    },
    close: () => (closing ??= end()),
  };
  inner.onmessage = (message) => {
    if (!("method" in message) && message.id !== undefined) unanswered.delete(message.id);
    link.onmessage?.(filter(message));
  };
  inner.onclose = () => link.onclose?.();
  return link;
}

/** The transport that Streamable HTTP replaced. Its session ends with its one stream. */
export function sseTransport(target: HttpTarget, filter: MessageFilter): Link {
  const dispatcher = dispatcherFor(target);
  let onResponse = (): void => {};
  const responded = new Promise<void>((resolve) => {
    onResponse = resolve;
  });
  const inner = new SSEClientTransport(new URL(target.url), {
    requestInit: { headers: target.headers },
    fetch: (url, init) => fetchThrough(dispatcher)(url, init).finally(onResponse),
  });
  let hasEndpoint = false;
  let closing: Promise<void> | undefined;

  const link: Link = {
    setProtocolVersion: (version) => inner.setProtocolVersion(version),
    async start() {
      const starting = inner.start().then(() => {
        hasEndpoint = true;
      });
      await Promise.race([starting, responded]);
      await atMost(ENDPOINT_MS, starting);
      if (!hasEndpoint) throw new WrongTransport("It opened a stream, but did not say where to send messages.");
    },
    send: (message) => inner.send(message),
    close: () => (closing ??= Promise.resolve().then(() => inner.close().then(() => dispatcher.destroy()))),
  };
  inner.onmessage = (message) => link.onmessage?.(filter(message));
  inner.onclose = () => link.onclose?.();
  inner.onerror = (error) => {
    if (!hasEndpoint || !(error instanceof SseError)) return;
    link.fault ??= error.message;
    void link.close();
  };
  return link;
}
