import type { JSONSchema7, JSONValue } from "@ai-sdk/provider";

export type RunStatus = "running" | "blocked" | "completed" | "cancelled" | "failed";
export type CancelReason = "user" | "disconnected" | "timeout" | "aborted" | "superseded" | "shutdown";

export type Ending =
  | { status: "completed"; reason?: "length" | "step-limit" }
  | { status: "cancelled"; reason: CancelReason }
  | { status: "failed"; reason: "provider" | "lost"; error?: string };

/** `interrupted` had started and may have had effects; `not-started` certainly had none. */
export type Outcome = "queued" | "waiting" | "running" | "done" | "error" | "denied" | "interrupted" | "not-started";

export type Question = { message: string; options?: string[]; schema?: JSONSchema7 };
export type Hook = { kind: "approval" } | ({ kind: "question" } & Question);

export type Answer =
  /** `always` allows the call's tool in this chat from now on. */
  | { approved: boolean; reason?: string; always?: boolean }
  | { output: JSONValue }
  | { declined: true; reason?: string };

export type Usage = { inputTokens: number; outputTokens: number; estimated: boolean };
/** What a model was not given, because its server refuses it. */
export type Withheld = "images" | "tools";
export type ReceiptCall = { id: string; tool: string; outcome: Outcome; hook?: Hook };

/** An assistant message's `metadata`. Times are milliseconds since 1970. */
export type Receipt = {
  status: RunStatus;
  reason?: NonNullable<Ending["reason"]>;
  error?: string;
  calls: ReceiptCall[];
  usage: Usage;
  startedAt: number;
  endedAt?: number;
  /** The model of the latest step. */
  model?: string;
  /** What the latest step read and wrote, and the model's window if it is known. */
  context?: { tokens: number; window?: number };
  /** Of any step. Absent if the model was given everything. */
  withheld?: Withheld[];
  /** Steers that were accepted and wait for the next step. Each then becomes a `steering-message` part. */
  steers: { id: string; text: string }[];
};

export const isActive = (status: RunStatus): boolean => status === "running" || status === "blocked";
