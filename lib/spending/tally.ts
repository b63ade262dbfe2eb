import { priced } from "../log/charges.ts";
import type { StepListener, StepResult, StepUsage } from "../models/model.ts";
import type { Charge } from "../protocol/receipt.ts";
import { nanosOf, usdOf } from "../util/money.ts";
import { tokenShareOf } from "../util/tokens.ts";
import type { Tariff } from "./prices.ts";

/** What one request has used: the provider's count where it has given one, and until then an estimate. */
export class Tally {
  readonly #tariff: Tariff | undefined;
  #promptTokens = 0;
  /** A token only adds itself to this text, which is counted when someone asks. */
  #uncounted = "";
  #textTokens = 0;
  #callTokens = 0;
  #hasOutput = false;
  #reported: StepUsage | undefined;
  #isExact = false;
  /** Until then no try of it is with the provider: it has not been sent, or was turned down. */
  #idleUntil = Number.POSITIVE_INFINITY;

  constructor(tariff: Tariff | undefined) {
    this.#tariff = tariff;
  }

  get isRefused(): boolean {
    return this.#idleUntil > performance.now();
  }

  /** Counts the request as sent. Gives a listener that counts what passes through to `listener`. */
  start(promptTokens: number, listener: StepListener): StepListener {
    this.#promptTokens = promptTokens;
    this.#idleUntil = 0;
    const answering = (): void => {
      this.#hasOutput = true;
      this.#idleUntil = 0;
    };
    return {
      delta: (kind, text) => {
        answering();
        this.#uncounted += text;
        listener.delta(kind, text);
      },
      markAsReasoning: () => listener.markAsReasoning(),
      partEnd: (kind, extras) => {
        answering();
        listener.partEnd(kind, extras);
      },
      callStart: (tool) => {
        answering();
        listener.callStart(tool);
      },
      callInput: (key, tool, piece) => {
        answering();
        this.#callTokens += tokenShareOf(piece);
        listener.callInput?.(key, tool, piece);
      },
      usage: (soFar) => {
        answering();
        this.#reported = soFar;
        listener.usage?.(soFar);
      },
      retry: (waitMs, message) => {
        this.#hasOutput = false;
        this.#reported = undefined;
        this.#idleUntil = performance.now() + waitMs;
        listener.retry(waitMs, message);
      },
    };
  }

  finish({ usage, calls }: StepResult): void {
    this.#idleUntil = 0;
    this.#reported = usage ?? this.#reported;
    this.#isExact = usage !== undefined;
    if (calls.length > 0) this.#callTokens = tokenShareOf(JSON.stringify(calls));
  }

  /** A request that failed before any answer cost nothing. One that was stopped that early has still been read. */
  breakOff(wasStopped: boolean): void {
    if (wasStopped ? this.isRefused : !this.#hasOutput) this.#idleUntil = Number.POSITIVE_INFINITY;
  }

  charge(): Charge {
    if (this.isRefused) return priced({ inputTokens: 0, outputTokens: 0, estimated: false }, this.#tariff?.(0));
    this.#textTokens += tokenShareOf(this.#uncounted);
    this.#uncounted = "";
    const { usd, ...counts } = this.#reported ?? { inputTokens: this.#promptTokens, outputTokens: 0 };
    const estimated = !this.#isExact;
    if (estimated) counts.outputTokens = Math.max(counts.outputTokens, Math.ceil(this.#textTokens + this.#callTokens));
    const usage = { ...counts, estimated };
    if (usd !== undefined) return { usage, cost: { usd: usdOf(nanosOf(usd)), estimated } };
    return priced(usage, this.#tariff?.(usage.inputTokens));
  }
}
