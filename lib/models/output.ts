import type { SharedV4ProviderMetadata } from "@ai-sdk/provider";
import type { StepListener, StepUsage } from "./model.ts";

export type Kind = "text" | "reasoning";

const endsInHalfAPair = (text: string): boolean => (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;

/** What one try of a step writes, on its way to the listener. It keeps the promises of `StepListener`. */
export class Output {
  /** From here on, the step cannot be tried again. */
  begun = false;
  readonly #listener: StepListener;
  readonly #signal: AbortSignal;
  #kind: Kind | undefined;
  #half = "";

  constructor(listener: StepListener, signal: AbortSignal) {
    this.#listener = listener;
    this.#signal = signal;
  }

  delta(kind: Kind, piece: string): void {
    if (piece === "") return;
    if (kind !== this.#kind) this.flush();
    this.#kind = kind;
    let text = this.#half + piece;
    this.#half = endsInHalfAPair(text) ? text.slice(-1) : "";
    if (this.#half) text = text.slice(0, -1);
    if (text) this.#write(kind, text);
  }

  partEnd(kind: Kind, extras: SharedV4ProviderMetadata): void {
    this.flush();
    this.begun = true;
    if (!this.#signal.aborted) this.#listener.partEnd(kind, extras);
  }

  callStart(tool: string): void {
    this.flush();
    this.begun = true;
    if (!this.#signal.aborted) this.#listener.callStart(tool);
  }

  callInput(key: number, tool: string, piece: string): void {
    if (!this.#signal.aborted) this.#listener.callInput?.(key, tool, piece);
  }

  usage(soFar: StepUsage | undefined): void {
    if (soFar && !this.#signal.aborted) this.#listener.usage?.(soFar);
  }

  markAsReasoning(): void {
    this.flush();
    if (!this.#signal.aborted) this.#listener.markAsReasoning();
  }

  /** Gives up waiting for the second half of a surrogate pair. */
  flush(): void {
    if (this.#half && this.#kind) this.#write(this.#kind, "\ufffd");
    this.#half = "";
  }

  #write(kind: Kind, text: string): void {
    this.begun = true;
    if (!this.#signal.aborted) this.#listener.delta(kind, text);
  }
}
