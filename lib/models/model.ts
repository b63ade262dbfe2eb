// What the loop knows of models: one clean stream, whatever the provider's dialect.
import type {
  JSONObject,
  LanguageModelV4FunctionTool,
  LanguageModelV4Prompt,
  SharedV4ProviderMetadata,
} from "@ai-sdk/provider";
import type { ModelOptions } from "../protocol/chat-options.ts";
import type { ModelChoice } from "../protocol/messages.ts";
import type { ListedModel, Provider, ProviderCheck } from "../protocol/providers.ts";
import type { Withheld } from "../protocol/receipt.ts";
import type { Price } from "../protocol/spending.ts";
import type { Controls } from "./controls.ts";

export type StepRequest = ModelOptions & {
  /**
   * Valid for the strictest servers. Call ids are nine letters and digits. Reasoning parts and `providerOptions`
   * are there only for finished steps of this model's `origin`. Images may be in user messages and tool results.
   */
  prompt: LanguageModelV4Prompt;
  tools: LanguageModelV4FunctionTool[];
  /** Names a conversation whose next request will begin as this one does. With it, the provider is asked to cache. */
  cacheKey?: string;
  controls?: Controls;
  /** Rather than go without any of this, the step rejects with `NotTaken`, before the model has written anything. */
  insists?: boolean;
  /** `false`: a busy or unreachable server fails the step at once. */
  retries?: boolean;
  signal: AbortSignal;
};

export type StepUsage = {
  inputTokens: number;
  outputTokens: number;
  /** The parts of `inputTokens` that were read from the provider's cache, and written to it. */
  cachedInputTokens?: number;
  cacheWriteTokens?: number;
  /** A part of `outputTokens`. */
  reasoningTokens?: number;
  /** What the provider says that it charged. */
  usd?: number;
};

export interface StepListener {
  /** Never empty, and never the first half of a surrogate pair. A change of kind ends the part before it. */
  delta(kind: "text" | "reasoning", text: string): void;
  /** The open part, which is all that the step has written, went out as text and has turned out to be reasoning. */
  markAsReasoning(): void;
  /** Ends the open part with what the provider wants back. With none of this kind open, it makes an empty one. */
  partEnd(kind: "text" | "reasoning", extras: SharedV4ProviderMetadata): void;
  /** The model has begun to write a call. */
  callStart(tool: string): void;
  /** More of the JSON of a call's input, or nothing yet. The finished call has the same `key`. */
  callInput?(key: number, tool: string, piece: string): void;
  /** The provider's counts until now, whenever it gives them. They hold even if the step is stopped or fails. */
  usage?(soFar: StepUsage): void;
  /** The step will be tried again in `waitMs`. */
  retry(waitMs: number, message: string): void;
}

export type ModelCall = {
  /** Under which the listener was given its input. */
  key?: number;
  tool: string;
  input: JSONObject;
  /** Why its arguments cannot be used. Such a call never runs, and its `input` is `{}`. */
  invalid?: string;
  extras?: SharedV4ProviderMetadata;
};

export type StepResult = {
  finish: "stop" | "length";
  calls: ModelCall[];
  usage?: StepUsage;
  withheld?: Withheld[];
  /** Single tools that the server refused, or had no room for. */
  withheldTools?: string[];
  /** What the person should know about the model's server, in whole sentences. */
  warnings?: string[];
};

export interface Model {
  readonly provider: string;
  readonly name: string;
  /** The same for two models only if one may be sent the other's reasoning and extras. It holds no secret. */
  readonly origin: string;
  readonly contextTokens?: number;
  /** What its maker publishes, for a request with this many tokens of input. */
  readonly listPrice?: (inputTokens: number) => Price;
  /**
   * One step, with its retries. It resolves only if the step ended properly, even with nothing. On an abort it
   * closes its connection, calls the listener no more, and rejects at once. Else it rejects with a `ModelError`.
   * Only the meter calls it: see `meter.ts`.
   */
  step(request: StepRequest, listener: StepListener): Promise<StepResult>;
}

export type SendStep = (model: Model, request: StepRequest, listener: StepListener) => Promise<StepResult>;

export interface Models {
  /** With no providers, the demo model. A choice whose provider is not connected rejects with a `ModelError`. */
  resolve(providers: Provider[], choice: ModelChoice, signal: AbortSignal): Promise<Model>;
  list(provider: Provider, signal: AbortSignal): Promise<ListedModel[]>;
  /** Asks the default model for one token, and says in plain words what is wrong. */
  check(provider: Provider, signal: AbortSignal, send?: SendStep): Promise<ProviderCheck>;
  close(): Promise<void>;
}

/** Its message has the provider's words and what to do about them, and no secret. */
export class ModelError extends Error {
  override readonly name = "ModelError";
  /** `overflow`: the prompt did not fit the model's context. */
  readonly code: "overflow" | "provider";
  /** How the provider turned the request down, if it did. */
  readonly refusal?: { status?: number; retryAfterMs?: number };

  constructor(code: ModelError["code"], message: string, refusal?: ModelError["refusal"]) {
    super(message);
    this.refusal = refusal;
    this.code = code;
  }
}
