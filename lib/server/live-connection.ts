// One WebSocket, carrying any number of runs in the frames of the AI SDK's `WebSocketChatTransport`.
import type { WebSocketChatTransportResponse } from "ai";
import type { WebSocket } from "ws";
import { z } from "zod";
import type { RunStream } from "../agent/agent.ts";
import { clientOf, submit } from "../http/chat-request.ts";
import { check } from "../http/check.ts";
import { CLIENT_LEFT, failureOf } from "../http/errors.ts";
import { parseJson } from "../http/input.ts";
import { Id } from "../protocol/ids.ts";
import { ChatBody } from "../protocol/requests.ts";
import type { ServerParts } from "./server-parts.ts";

const Frame = z.looseObject({ type: z.enum(["send", "resume", "abort"]), requestId: z.string().max(256) });
type Frame = z.infer<typeof Frame>;

const ResumeFrame = z.object({ id: Id });
const SendFrame = z.object({ body: z.looseObject({}).optional() });

export const POLICY_VIOLATION = 1008;

/** `onAbort` is what an abort frame does. */
type Exchange = { left: AbortController; aborted: boolean; onAbort?(): void; run?: RunStream };

export type LiveConnection = { isBusy(): boolean };

export function serveConnection(socket: WebSocket, handshake: Request, parts: ServerParts): LiveConnection {
  const { agent, admission, log, onError, settings } = parts;
  const exchanges = new Map<string, Exchange>();

  /** Resolves when the frame has left, so a slow client holds up only its own place in the log. */
  function send(frame: WebSocketChatTransportResponse & { code?: string; status?: number }): Promise<unknown> {
    return new Promise((sent) => socket.send(JSON.stringify(frame), sent));
  }

  async function open(frame: Frame, exchange: Exchange): Promise<RunStream | undefined> {
    // Asked anew each time: the socket may outlive its session or its key.
    const user = await admission.admit(handshake);
    if (frame.type === "resume") {
      const watched = await agent.chat(check(ResumeFrame, frame, "The frame").id, user.id).watch();
      exchange.onAbort = () => watched?.close();
      return watched;
    }
    const body = check(ChatBody, { ...check(SendFrame, frame, "The frame").body, ...frame }, "The frame");
    const run = await submit(agent, user.id, body, clientOf(exchange.left.signal, admission.credentialOf(handshake)));
    const chat = agent.chat(body.id, user.id);
    exchange.onAbort = () => chat.stop(run.runId).catch((error) => exchange.left.abort(error));
    return run;
  }

  async function relay(requestId: string, run: RunStream): Promise<void> {
    let sequence = 0;
    await send({ type: "start", requestId });
    for (let chunks = await run.next(); chunks; chunks = await run.next()) {
      await Promise.all(chunks.map((chunk) => send({ type: "chunk", requestId, sequence: sequence++, chunk })));
    }
  }

  /** Resolves to the status that the same request would have had over HTTP. */
  async function answer(frame: Frame, exchange: Exchange): Promise<number> {
    const { requestId } = frame;
    try {
      exchange.run = await open(frame, exchange);
      // An abort frame, or the socket's end, may have overtaken the start.
      if (exchange.aborted) exchange.onAbort?.();
      exchange.left.signal.throwIfAborted();
      if (exchange.run) await relay(requestId, exchange.run);
      void send({ type: exchange.run ? "end" : "no-active", requestId });
      return exchange.run ? 200 : 204;
    } catch (error) {
      if (socket.readyState !== socket.OPEN) return CLIENT_LEFT;
      const { status, body } = failureOf(error, onError);
      void send({ type: "error", requestId, errorText: body.error.message, code: body.error.code, status });
      // The client reads no further, which is a disconnect.
      exchange.left.abort();
      return status;
    } finally {
      exchange.run?.close();
    }
  }

  async function begin(frame: Frame): Promise<void> {
    const began = performance.now();
    const exchange: Exchange = { left: new AbortController(), aborted: false };
    exchanges.set(frame.requestId, exchange);
    const answered = await answer(frame, exchange);
    exchanges.delete(frame.requestId);
    const status = socket.readyState === socket.OPEN ? answered : CLIENT_LEFT;
    log.info({ method: frame.type, path: "/api/live", status, ms: Math.round(performance.now() - began) }, "request");
  }

  function read(text: string): Frame | undefined {
    try {
      return Frame.parse(parseJson(text, settings.limits.jsonDepth));
    } catch {
      return undefined;
    }
  }

  socket.on("message", (data) => {
    const frame = read(String(data));
    if (!frame) return socket.close(POLICY_VIOLATION, "Expected a JSON frame with a type and a requestId.");
    const known = exchanges.get(frame.requestId);
    if (frame.type !== "abort")
      return known ? socket.close(POLICY_VIOLATION, "That requestId is in use.") : begin(frame);
    if (!known || known.aborted) return;
    known.aborted = true;
    known.onAbort?.();
  });

  function leave(): void {
    for (const { left, run } of exchanges.values()) {
      left.abort();
      run?.close();
    }
  }
  socket.on("close", leave).on("error", leave);

  return { isBusy: () => exchanges.size > 0 };
}
