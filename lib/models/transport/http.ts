// Requests to providers, on undici's dispatcher: `fetch` and its web streams cost more per token than all the rest.
import { StringDecoder } from "node:string_decoder";
import type { Dispatcher } from "undici";
import { Failure, refusal } from "../failure.ts";
import { unquoted } from "./address.ts";

export type HttpRequest = {
  url: string;
  headers: Record<string, string>;
  /** With a body it is a POST. */
  body?: string;
  signal: AbortSignal;
};

export interface Http {
  /**
   * Hands over a 2xx response's text as it comes, and resolves at its end. Rejects with a `Failure`, which
   * `onText` may throw too, or with the signal's reason.
   */
  send(request: HttpRequest, onText: (text: string) => void): Promise<void>;
  close(): Promise<void>;
}

type Env = Record<string, string | undefined>;
const MAX_ERROR_LENGTH = 32_000;

function proxyIn(env: Env, name: string): string {
  const address = unquoted(env[name.toLowerCase()] || env[name] || "");
  if (!address) return "";
  const url = address.includes("://") ? address : `http://${address}`;
  if (!URL.canParse(url))
    throw new Failure("misconfigured", `${name} is not an address. It should look like http://proxy:3128.`);
  return url;
}

async function openDispatcher(env: Env): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await import("undici");
  const [httpProxy, httpsProxy] = [proxyIn(env, "HTTP_PROXY"), proxyIn(env, "HTTPS_PROXY")];
  if (!httpProxy && !httpsProxy) return new Agent();
  return new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy: env.no_proxy || env.NO_PROXY || "" });
}

/** For a library that takes no dispatcher: the process's `fetch` then goes the way that requests to providers go. */
export async function proxyGlobalFetch(env: Env): Promise<void> {
  if (!proxyIn(env, "HTTP_PROXY") && !proxyIn(env, "HTTPS_PROXY")) return;
  (await import("undici")).setGlobalDispatcher(await openDispatcher(env));
}

function connectionFailure(error: Error, hasResponse: boolean): Failure {
  // With several addresses for one name, Node gives an AggregateError that has no message.
  const cause: Error & { code?: string } = error instanceof AggregateError ? error.errors[0] : error;
  const words = /SSL/.test(cause.code ?? "") ? "the TLS handshake failed" : cause.message;
  return new Failure(hasResponse ? "broke-off" : "unreachable", words, { network: cause.code ?? "unknown" });
}

function dispatch(dispatcher: Dispatcher, request: HttpRequest, onText: (text: string) => void): Promise<void> {
  const { headers, body, signal } = request;
  const url = new URL(request.url);
  return new Promise((resolve, reject) => {
    const decoder = new StringDecoder();
    let connection: Dispatcher.DispatchController | undefined;
    let response: { status: number; headers: Parameters<typeof refusal>[1] } | undefined;
    let errorText = "";

    const abort = () => {
      reject(signal.reason);
      connection?.abort(new Error("Aborted"));
    };
    const end = (error?: Error) => {
      signal.removeEventListener("abort", abort);
      if (response && response.status >= 300) reject(refusal(response.status, response.headers, errorText));
      else if (error instanceof Failure) reject(error);
      else if (error) reject(connectionFailure(error, response !== undefined));
      else resolve();
    };
    signal.addEventListener("abort", abort, { once: true });

    const method = body === undefined ? "GET" : "POST";
    // undici's own limits are 300 s, and a local model may take longer to load. The caller keeps the time.
    const options = { method, headers, body, headersTimeout: 0, bodyTimeout: 0 };
    dispatcher.dispatch(
      { ...options, origin: url.origin, path: url.pathname + url.search },
      {
        onRequestStart(controller) {
          connection = controller;
          if (signal.aborted) abort();
        },
        onResponseStart(_, status, responseHeaders) {
          if (status >= 200) response = { status, headers: responseHeaders };
        },
        onResponseData(controller, chunk) {
          if (response && response.status < 300) return onText(decoder.write(chunk));
          errorText += decoder.write(chunk);
          if (errorText.length > MAX_ERROR_LENGTH) controller.abort(new Error("The error is too long"));
        },
        onResponseEnd: () => end(),
        onResponseError: (_, error) => end(error),
      },
    );
  });
}

export function openHttp(env: Env): Http {
  let dispatcher: Promise<Dispatcher> | undefined;
  return {
    async send(request, onText) {
      dispatcher ??= openDispatcher(env);
      const ready = await dispatcher;
      request.signal.throwIfAborted();
      return dispatch(ready, request, onText);
    },
    async close() {
      await dispatcher?.then((open) => open.destroy()).catch(() => {});
    },
  };
}
