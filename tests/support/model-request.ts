import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { type ChatBody, textOf } from "./model-history.ts";

/** A request that the model server has received, and everything needed to answer it piece by piece. */
export class ModelRequest {
  readonly body: ChatBody;
  readonly headers: IncomingHttpHeaders;
  readonly response: ServerResponse;
  /** Times are `performance.now()`. */
  readonly arrivedAt = performance.now();
  closedAt: number | undefined;
  /** Resolves when the answer has ended or the client has hung up. */
  readonly closed: Promise<void>;
  /** Whether the client hung up before the answer's end. */
  cutOff = false;
  /** The answer's text so far. */
  sent = "";

  constructor(body: ChatBody, headers: IncomingHttpHeaders, response: ServerResponse) {
    this.body = body;
    this.headers = headers;
    this.response = response;
    this.closed = new Promise((resolve) => {
      const close = () => {
        this.closedAt = performance.now();
        this.cutOff = !response.writableEnded;
        resolve();
      };
      if (response.closed) close();
      else response.once("close", close);
    });
  }

  get isOpen(): boolean {
    return this.closedAt === undefined;
  }

  /** The text of every message, or of those with one role. */
  texts(role?: "system" | "user" | "assistant" | "tool"): string[] {
    return this.body.messages.filter((message) => !role || message.role === role).map(textOf);
  }

  get prompt(): string {
    return this.texts().join("\n");
  }

  get toolNames(): string[] {
    return (this.body.tools ?? []).map((tool) => tool.function.name);
  }

  raw(bytes: string | Uint8Array): void {
    if (!this.response.headersSent) this.response.writeHead(200, { "content-type": "text/event-stream" });
    this.response.write(bytes);
  }

  event(data: unknown): void {
    this.raw(`data: ${JSON.stringify(data)}\n\n`);
  }

  delta(delta: object, finishReason: string | null = null): void {
    const choices = [{ index: 0, delta, finish_reason: finishReason }];
    this.event({ id: "chatcmpl-0", object: "chat.completion.chunk", created: 0, model: this.body.model, choices });
  }

  text(content: string): void {
    this.sent += content;
    this.delta({ content });
  }

  reasoning(text: string): void {
    this.delta({ reasoning_content: text });
  }

  finish(reason = "stop", usage = { prompt_tokens: 10, completion_tokens: 5 }): void {
    this.delta({}, reason);
    this.event({ choices: [], usage });
    this.response.end("data: [DONE]\n\n");
  }

  json(status: number, body: unknown, headers: Record<string, string> = {}): void {
    this.response.writeHead(status, { "content-type": "application/json", ...headers });
    this.response.end(JSON.stringify(body));
  }
}
