// What is stored. A released event never changes its meaning: add a type, or an optional field.
import type { JSONObject, JSONValue, SharedV4ProviderMetadata } from "@ai-sdk/provider";
import type { FileRef } from "../protocol/files.ts";
import type { Answer, CancelReason, Ending, Hook, Outcome, Usage, Withheld } from "../protocol/receipt.ts";

export type UserPart = { type: "text"; text: string } | { type: "file"; file: FileRef };
export type UserMessage = { id: string; parts: UserPart[] };

/** What a provider wants back with a part, such as a thought signature. It goes only to the step's `origin`. */
export type Extras = SharedV4ProviderMetadata;
export type PartKind = "text" | "reasoning";
export type FinalOutcome = Exclude<Outcome, "queued" | "waiting" | "running">;

/** A summary of the branch up to and including a run, or only that run's first `steps`. */
export type Compaction = { summary: string; runId: string; steps?: number };

export type EventBody =
  | { type: "run.started"; message: UserMessage }
  /** `steers` counts the run's steers that the model has been given, this step included. */
  | { type: "step.started"; model: string; origin: string; steers: number; promptTokens: number; window?: number }
  | { type: "part.written"; id: string; kind: PartKind; text: string; extras?: Extras }
  /** `cut`: it was cancelled, or broke off. */
  | { type: "step.ended"; finish: "stop" | "length" | "cut"; usage: Usage; withheld?: Withheld[] }
  | { type: "call.requested"; id: string; tool: string; input: JSONObject; readOnly: boolean; extras?: Extras }
  | { type: "hook.requested"; id: string; hook: Hook }
  | { type: "hook.answered"; id: string; answer: Answer }
  | { type: "call.started"; id: string }
  /** `output` is the result when `done`; else the error, or what the call had printed when it was interrupted. */
  | { type: "call.ended"; id: string; outcome: FinalOutcome; output?: JSONValue; files?: FileRef[] }
  | { type: "steer.accepted"; id: string; text: string }
  | ({ type: "history.compacted" } & Compaction)
  | { type: "run.blocked" }
  | { type: "run.resumed" }
  /** Asks the process that owns the run to cancel it. */
  | { type: "cancel.requested"; reason: CancelReason }
  | { type: "run.ended"; ending: Ending; cancelledAt?: number }
  /** The user's Stop arrived just after the disconnect that it caused. */
  | { type: "stop.claimed" };

/** `at` is for people to read. Order is the event's place in its run. */
export type RunEvent = EventBody & { at: number };
export type EventOf<Type extends RunEvent["type"]> = Extract<RunEvent, { type: Type }>;

/**
 * A piece of text that is still growing: a part of the answer, or the output of the call with this `id`.
 * It is committed before anyone sees it, and dropped once an event holds the whole text.
 */
export type Delta = { id: string; kind: PartKind | "output"; offset: number; text: string };
