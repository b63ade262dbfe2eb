import {
  type FetchLike,
  INTERNAL_ERROR,
  type RequestId,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch, type RequestInit } from "undici";
import { atMost } from "../../util/at-most.ts";
import type { HttpTarget } from "./config-entry.ts";
import type { Link } from "./stdio-transport.ts";

const GOODBYE_MS = 500;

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

/** The client waits for ever on a request whose stream broke, and leaves that of a cancelled request open. */
function superviseStreams(transport: StreamableHTTPClientTransport): void {
  const send = transport.send.bind(transport);
  const streams = new Map<RequestId, AbortController>();
  (transport as Transport).send = async (message, options) => {
    if (!("method" in message)) return send(message, options);
    if (!("id" in message)) {
      const id = message.method === "notifications/cancelled" && (message.params?.requestId as RequestId);
      return send(message, options).finally(() => id !== false && streams.get(id)?.abort());
    }
    const { id } = message;
    const stream = new AbortController();
    const forget = (): boolean => streams.delete(id);
    const onRequestStreamEnd = (): void => {
      forget();
      // The client ignores this if the request has had its answer.
      const error = { code: INTERNAL_ERROR, message: "The connection broke off. The call may have had effects." };
      transport.onmessage?.({ jsonrpc: "2.0", id, error });
    };
    streams.set(id, stream);
    stream.signal.addEventListener("abort", forget);
    await send(message, { ...options, requestSignal: stream.signal, onRequestStreamEnd }).catch((error) => {
      forget();
      throw error;
    });
  };
  // The client keeps a handler that it finds here, and calls it before its own.
  transport.onmessage = (message) => {
    if (!("method" in message) && message.id !== undefined) streams.delete(message.id);
  };
}

export function httpTransport(target: HttpTarget): Link {
  const dispatcher = dispatcherFor(target);
  const options = {
    requestInit: { headers: target.headers },
    fetch: ((url, init) => fetch(url, { ...(init as RequestInit), dispatcher }) as Promise<unknown>) as FetchLike,
  };
  const url = new URL(target.url);
  const streamable = target.kind === "http" ? new StreamableHTTPClientTransport(url, options) : undefined;
  const link: Link = streamable ?? new SSEClientTransport(url, options);
  const close = link.close.bind(link);
  let closing: Promise<void> | undefined;

  async function end(): Promise<void> {
    await atMost(GOODBYE_MS, Promise.resolve(streamable?.terminateSession())).catch(() => {});
    await close();
    await dispatcher.destroy();
  }

  link.close = () => (closing ??= end());
  if (streamable) superviseStreams(streamable);
  else {
    // With the older transport, the session ends with its one stream.
    link.onerror = (error) => {
      if (error.name !== "SseError" && !error.message.startsWith("SSE error")) return;
      link.fault ??= error.message;
      void link.close();
    };
  }
  return link;
}
