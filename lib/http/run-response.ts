// A run as the body of an HTTP response.
import type { RunStream } from "../agent/agent.ts";
import type { ChatChunk } from "../protocol/messages.ts";
import type { Reply } from "./route.ts";
import { streamedResponse } from "./streamed-body.ts";

/** A silent stream gets a comment after one or two of these. Proxies close what is idle for 30 s or more. */
export const HEARTBEAT_MS = 5000;

export const EVENT_STREAM_HEADERS = {
  "content-type": "text/event-stream",
  // Without `no-transform` Next.js would gzip the stream, and without the next header nginx would buffer it.
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

const HEADERS = { ...EVENT_STREAM_HEADERS, "x-vercel-ai-ui-message-stream": "v1" };

export const STREAM_REPLY: Reply = {
  description: "An AI SDK UI message stream. Its first chunk names the run, and its metadata is the receipt.",
  mediaType: "text/event-stream",
};

function eventsOf(chunks: ChatChunk[]): string {
  let events = "";
  for (const chunk of chunks) events += `data: ${JSON.stringify(chunk)}\n\n`;
  return events;
}

/** Stops reading when the client leaves. The function that it returns stops reading now. */
function readWhileConnected(run: RunStream, request: Request): () => void {
  // It holds the request, not just the signal: a request's signal goes deaf once the request is collected.
  const close = (): void => {
    request.signal.removeEventListener("abort", close);
    run.close();
  };
  if (request.signal.aborted) close();
  else request.signal.addEventListener("abort", close);
  return close;
}

/** Takes the next chunks only when the last have been sent, so a slow client costs a place in the log and no more. */
export function streamResponse(run: RunStream, request: Request): Response {
  const closeRun = readWhileConnected(run, request);
  let heartbeat: NodeJS.Timeout | undefined;
  let silentBeats = 0;
  let sendAside: ((text: string) => void) | undefined;
  let isOver = false;

  function close(): void {
    isOver = true;
    clearInterval(heartbeat);
    closeRun();
  }

  function beat(): void {
    if (silentBeats++ > 0) sendAside?.(": waiting\n\n");
  }

  async function next(interject: (text: string) => void): Promise<string | undefined> {
    if (isOver) return undefined;
    heartbeat ??= setInterval(beat, HEARTBEAT_MS);
    sendAside = interject;
    try {
      let chunks = await run.next();
      while (chunks?.length === 0) chunks = await run.next();
      silentBeats = 0;
      if (chunks) return eventsOf(chunks);
      close();
      return "data: [DONE]\n\n";
    } catch (error) {
      close();
      throw error;
    } finally {
      sendAside = undefined;
    }
  }

  return streamedResponse({ next, close }, { headers: HEADERS });
}

/** The assistant message, once its run has ended or blocked. */
export async function messageResponse(run: RunStream, request: Request, chatId: string): Promise<Response> {
  const closeRun = readWhileConnected(run, request);
  try {
    while (await run.next());
    request.signal.throwIfAborted();
    return Response.json(run.message(), { headers: { "x-chat-id": chatId } });
  } finally {
    closeRun();
  }
}
