// A response as a series of JSON events, however loosely the server keeps to server-sent events.
import { createParser } from "eventsource-parser";
import { errorIn, Failure, isJson, isWebPage, type Json, parseJson, reported } from "../failure.ts";
import type { Http, HttpRequest } from "./http.ts";

/** After the answer's end, how long a server may take to send its usage and close the response. */
const LINGER_MS = 3000;
const MAX_EVENT_LENGTH = 32 * 1024 * 1024;

export type EventReader = {
  stallSeconds: number;
  /** Returns true if the event says that the answer is whole. */
  onEvent(event: Json): boolean;
};

/** Resolves if the stream said that the answer is whole, in an event or by `[DONE]`. Else it rejects with a `Failure`. */
export function readEvents(http: Http, request: HttpRequest, { stallSeconds, onEvent }: EventReader): Promise<void> {
  return new Promise((resolve, reject) => {
    const connection = new AbortController();
    let state: "silent" | "streaming" | "whole" | "over" = "silent";
    /** Lines that are no events: a plain JSON reply, an error written into the stream, or a web page. */
    let stray = "";
    let timer = setTimeout(
      () => close(new Failure("stalled", `it sent nothing for ${stallSeconds} s`)),
      Math.min(stallSeconds * 1000, 2 ** 31 - 1),
    );

    function close(error?: unknown): void {
      state = "over";
      clearTimeout(timer);
      request.signal.removeEventListener("abort", abort);
      if (error === undefined) resolve();
      else reject(error);
      connection.abort(null);
    }
    const abort = () => close(request.signal.reason);

    function linger(): void {
      state = "whole";
      clearTimeout(timer);
      timer = setTimeout(close, LINGER_MS);
    }

    function take(event: unknown): void {
      if (state === "over" || !isJson(event) || event.type === "ping") return;
      // Only events count as life: a gateway goes on sending comments for a model that hangs.
      timer.refresh();
      const failure = errorIn(event);
      if (!failure || event.choices) {
        if (state === "silent") state = "streaming";
        if (onEvent(event) && state === "streaming") linger();
      }
      if (failure) throw failure;
    }

    function takeData(data: string): void {
      if (data.trim() === "[DONE]") {
        takeStray();
        // The response is left to end by itself, so that its connection can be used again.
        linger();
        state = "over";
        resolve();
        return;
      }
      const event = parseJson(data);
      if (Array.isArray(event)) event.forEach(take);
      else if (event !== undefined) take(event);
      else if (data.includes("\n")) data.split("\n").forEach(takeData);
      else if (data.startsWith("{")) throw new Failure("broke-off", "a piece of it could not be read");
      else stray += data;
    }

    const parser = createParser({
      maxBufferSize: MAX_EVENT_LENGTH,
      onEvent({ event, data }) {
        if (state === "over") return;
        if (event === "error") throw reported(parseJson(data) ?? data);
        takeData(data);
      },
      onError({ type, field, value = "", line }) {
        // llama.cpp has sent errors in a field of their own.
        if (field === "error") throw reported(parseJson(value) ?? value);
        if (line) stray += `${line}\n`;
        if (type === "max-buffer-size-exceeded" || stray.length > MAX_EVENT_LENGTH) {
          throw new Failure("unreadable", "its reply is too large");
        }
      },
    });

    function feed(text: string): void {
      try {
        if (state !== "over") parser.feed(state === "silent" ? text.replace(/^\ufeff(?=data|event|[:[{])/, "") : text);
      } catch (error) {
        close(error);
      }
    }

    function takeStray(): void {
      if (!stray) return;
      const reply = parseJson(stray);
      if (reply !== undefined) [reply].flat().forEach(take);
      else for (const line of stray.split("\n")) take(parseJson(line));
    }

    function ending(failure?: unknown): unknown {
      if (state === "whole" || state === "over") return undefined;
      if (failure) return failure;
      if (state === "streaming") return new Failure("broke-off", stray);
      return stray ? new Failure("unreadable", isWebPage(stray) ? "it sent a web page" : stray) : new Failure("empty");
    }

    function end(failure?: unknown): void {
      try {
        // The last event may lack its blank line.
        if (!failure) feed("\n\n");
        takeStray();
        close(ending(failure));
      } catch (error) {
        close(error);
      }
    }

    if (request.signal.aborted) return abort();
    request.signal.addEventListener("abort", abort, { once: true });
    http.send({ ...request, signal: connection.signal }, feed).then(() => end(), end);
  });
}
