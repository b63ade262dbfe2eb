// Between Node's HTTP server and the web's `Request` and `Response`.
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Handler } from "../http/handler.ts";
import { sourceOf } from "../http/streamed-body.ts";
import { Refusal } from "../protocol/errors.ts";

/** Takes a piece only when it is asked for, and never destroys the socket, so that a refusal can still be sent. */
function bodyOf(incoming: IncomingMessage): ReadableStream<Uint8Array> {
  let pieces: AsyncIterator<Buffer> | undefined;
  return new ReadableStream(
    {
      async pull(body) {
        // A message mostly comes in one packet with its head, and then needs no iterator.
        if (!pieces && incoming.readableLength === (Number(incoming.headers["content-length"]) || undefined)) {
          body.enqueue(incoming.read());
          return body.close();
        }
        pieces ??= incoming.iterator({ destroyOnReturn: false });
        const { done, value } = await pieces.next();
        if (done) body.close();
        else body.enqueue(value);
      },
    },
    { highWaterMark: 0 },
  );
}

export function requestOf(incoming: IncomingMessage, signal?: AbortSignal): Request {
  const { method = "GET", url } = incoming;
  if (method === "TRACE") throw new Refusal("malformed", "This server does not answer TRACE.");
  const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]);
  const body = method === "GET" || method === "HEAD" ? undefined : bodyOf(incoming);
  const init = { method, headers, body, signal, duplex: "half" };
  return new Request(`http://${incoming.headers.host}${url}`, init);
}

/** Reads the next piece only once the last has left, so a slow client costs no memory. */
async function send(response: Response, outgoing: ServerResponse, left: AbortSignal): Promise<void> {
  for (const [name, value] of response.headers) {
    if (name === "set-cookie") outgoing.appendHeader(name, value);
    else outgoing.setHeader(name, value);
  }
  outgoing.statusCode = response.status;
  const body = sourceOf(response);
  if (left.aborted) return body.close();
  left.addEventListener("abort", body.close);
  const interject = (text: string): void => void outgoing.write(text);
  for (let piece = await body.next(interject); piece !== undefined; piece = await body.next(interject)) {
    if (!outgoing.write(piece)) await once(outgoing, "drain", { signal: left });
  }
  outgoing.end();
}

export async function serveWith(handler: Handler, incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
  const left = new AbortController();
  const request = requestOf(incoming, left.signal);
  outgoing.once("close", () => {
    // Naming the request here keeps it alive: the signal of one that was garbage-collected never fires.
    if (!outgoing.writableFinished && !request.signal.aborted) left.abort();
  });
  await send(await handler(request), outgoing, left.signal).catch((error: unknown) => {
    if (!left.signal.aborted) throw error;
  });
}
