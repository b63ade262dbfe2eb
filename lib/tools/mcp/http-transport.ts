// The client's two HTTP transports, each behind a transport of ours that adds what a long-lived server needs.
import {
  type AuthProvider,
  extractWWWAuthenticateParams,
  type FetchLike,
  INTERNAL_ERROR,
  InsufficientScopeError,
  type RequestId,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch, type RequestInit } from "undici";
import { atMost } from "../../util/at-most.ts";
import { type Access, Challenged, withAccess } from "./access.ts";
import type { HttpTarget } from "./config-entry.ts";
import { explainRefusal, WrongTransport } from "./failures.ts";
import type { Link, MessageFilter } from "./link.ts";

const GOODBYE_MS = 500;
/** An SSE server names its endpoint as soon as its stream is open. A Streamable HTTP server's stream stays silent. */
const ENDPOINT_MS = 2000;

export function dispatcherFor({ url, proxies }: Pick<HttpTarget, "url" | "proxies">): Dispatcher {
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

export const fetchThrough = (dispatcher: Dispatcher): FetchLike =>
  ((url, init) => fetch(url, { ...(init as RequestInit), dispatcher }) as Promise<unknown>) as FetchLike;

/** The client would renew the token and send again by itself, even a call that has been stopped meanwhile. */
const authProviderOf = (access: Access): AuthProvider => ({
  token: async () => access.token(),
  async onUnauthorized({ response }) {
    throw new Challenged(explainRefusal(401, await response.text()), "token", extractWWWAuthenticateParams(response));
  },
});

function asChallenge(error: unknown): unknown {
  if (!(error instanceof InsufficientScopeError)) return error;
  const { message, requiredScope: scope, resourceMetadataUrl } = error;
  return new Challenged(explainRefusal(403, message), "scope", { scope, resourceMetadataUrl });
}

/** On its own, the client waits for ever on a request whose stream broke, and leaves that of a cancelled one open. */
export function streamableTransport(target: HttpTarget, filter: MessageFilter, access?: Access): Link {
  const dispatcher = dispatcherFor(target);
  const inner = new StreamableHTTPClientTransport(new URL(target.url), {
    requestInit: { headers: target.headers },
    fetch: fetchThrough(dispatcher),
    authProvider: access && authProviderOf(access),
  });
  const lifetime = new AbortController();
  const unanswered = new Map<RequestId, AbortController>();
  let closing: Promise<void> | undefined;

  function failIfUnanswered(id: RequestId): void {
    const error = { code: INTERNAL_ERROR, message: "The connection broke off. The call may have had effects." };
    if (unanswered.delete(id)) link.onmessage?.({ jsonrpc: "2.0", id, error });
  }

  async function end(): Promise<void> {
    lifetime.abort();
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
      // Nobody would send an answer or a cancellation again, and the token may have run out since the call began.
      const deliver = (): Promise<void> => withAccess(access, lifetime.signal, () => inner.send(message, options));
      if (!("method" in message)) return deliver();
      if (!("id" in message)) {
        const cancelled = message.method === "notifications/cancelled";
        const stream = cancelled ? unanswered.get(message.params?.requestId as RequestId) : undefined;
        return deliver().finally(() => stream?.abort());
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
        throw asChallenge(error);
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
export function sseTransport(target: HttpTarget, filter: MessageFilter, access?: Access): Link {
  const dispatcher = dispatcherFor(target);
  let onResponse = (): void => {};
  const responded = new Promise<void>((resolve) => {
    onResponse = resolve;
  });
  const inner = new SSEClientTransport(new URL(target.url), {
    requestInit: { headers: target.headers },
    fetch: (url, init) => fetchThrough(dispatcher)(url, init).finally(onResponse),
    authProvider: access && authProviderOf(access),
  });
  const lifetime = new AbortController();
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
    send: (message) =>
      withAccess("method" in message && "id" in message ? undefined : access, lifetime.signal, () =>
        inner.send(message),
      ),
    close: () => (closing ??= Promise.resolve().then(() => inner.close().then(() => dispatcher.destroy()))),
  };
  inner.onmessage = (message) => link.onmessage?.(filter(message));
  inner.onclose = () => {
    lifetime.abort();
    link.onclose?.();
  };
  inner.onerror = (error) => {
    if (!hasEndpoint || !(error instanceof SseError)) return;
    link.fault ??= error.message;
    void link.close();
  };
  return link;
}
