// A receipt and its parts. Their types, in receipt.ts, are inferred from these, so that the page need not load them.
import type { JSONObject, JSONSchema7, JSONValue } from "@ai-sdk/provider";
import { z } from "zod";

const text = z.string();
const count = z.number().min(0);

export const RunStatus = z.enum(["running", "blocked", "completed", "cancelled", "failed"]);
export const CancelReason = z.enum([
  "user",
  "disconnected",
  "timeout",
  "aborted",
  "superseded",
  "shutdown",
  "budget",
  "shared",
]);
const LimitReason = z.enum(["length", "step-limit", "cost-limit"]);
const FailReason = z.enum(["provider", "lost"]);

export const Ending = z.discriminatedUnion("status", [
  z.object({ status: z.literal("completed"), reason: LimitReason.optional() }),
  z.object({ status: z.literal("cancelled"), reason: CancelReason }),
  z.object({ status: z.literal("failed"), reason: FailReason, error: text.optional() }),
]);

/** `interrupted` had started and may have had effects; `not-started` certainly had none. */
export const FinalOutcome = z.enum(["done", "error", "denied", "interrupted", "not-started"]);
export const Outcome = z.enum(["queued", "waiting", "running", ...FinalOutcome.options]);

/** Any object, taken as it is: it came from JSON, and copying it would drop a key named `__proto__`. */
export const anyObject = <T>(): z.ZodType<T> =>
  z.custom<T>((value) => typeof value === "object" && value !== null && !Array.isArray(value)).meta({ type: "object" });
export const AnyJson = z.custom<JSONValue>((value) => value !== undefined);

export const Question = z.object({
  message: text,
  options: z.array(text).optional(),
  schema: anyObject<JSONSchema7>().optional(),
});

export const Hook = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("approval"),
    reason: text.optional().describe("Why a tool that seldom asks does so now."),
  }),
  Question.extend({ kind: z.literal("question") }),
]);

export const Answer = z.union([
  /** `always` allows the call's tool in this chat from now on. */
  z.object({ approved: z.boolean(), reason: text.optional(), always: z.boolean().optional() }),
  z.object({ declined: z.literal(true), reason: text.optional() }),
  z.object({ output: AnyJson }),
]);

export const Usage = z.object({
  inputTokens: count,
  outputTokens: count,
  cachedInputTokens: count.optional().describe("The part of `inputTokens` that was read from the provider's cache."),
  cacheWriteTokens: count.optional().describe("The part of `inputTokens` that was written to it."),
  reasoningTokens: count.optional().describe("A part of `outputTokens`."),
  estimated: z.boolean(),
});

export const Cost = z.object({ usd: count, estimated: z.boolean() });

/** What a model was not given, because its server refuses it. */
export const Withheld = z.enum(["images", "tools", "effort", "temperature", "maxOutputTokens"]);

const PlainCall = z.object({
  id: text,
  tool: text,
  outcome: Outcome,
  contained: z.literal(true).optional().describe("If it was interrupted: it changed nothing outside Saywhen."),
  hook: Hook.optional(),
  asking: z
    .object({ id: text, tool: text, input: anyObject<JSONObject>() })
    .optional()
    .describe("If `hook` is a sub-agent's: the call that it belongs to."),
});

/** A call that may have had effects outside Saywhen, which nothing can undo. */
export const KeptCall = PlainCall.pick({ id: true, tool: true });

const PlainReceipt = z.object({
  status: RunStatus,
  reason: z.enum([...LimitReason.options, ...CancelReason.options, ...FailReason.options]).optional(),
  error: text.optional(),
  calls: z.array(PlainCall),
  usage: Usage,
  cost: Cost.optional().describe("Of its steps and sub-agents. Absent if no price is known."),
  startedAt: z.number(),
  endedAt: z.number().optional(),
  /** The model of the latest step. */
  model: text.optional(),
  /** How much of the model's window the chat takes up, and that window if it is known. */
  context: z.object({ tokens: z.number(), window: z.number().optional() }).optional(),
  withheld: z.array(Withheld).optional().describe("What the model's server refused, in any step."),
  withheldTools: z.array(text).optional().describe("Single tools that it refused, or had no room for."),
  warnings: z.array(text).optional().describe("What to know about that server, in whole sentences."),
  changes: z
    .array(z.object({ name: text, kind: z.enum(["created", "changed"]) }))
    .optional()
    .describe("The files that the run wrote."),
  kept: z.array(KeptCall).optional().describe("With `changes`: the calls whose effects Undo cannot take back."),
  /** Steers that were accepted and wait for the next step. Each then becomes a `steering-message` part. */
  steers: z.array(z.object({ id: text, text })),
});

// Sub-agents go two deep, so the schema is written out to that depth, and the OpenAPI document needs no cycle.
const ChildReceipt = PlainReceipt.extend({ calls: z.array(PlainCall.extend({ child: PlainReceipt.optional() })) });
export const ReceiptCall = PlainCall.extend({ child: ChildReceipt.optional().describe("A sub-agent's own receipt.") });
export const Receipt = PlainReceipt.extend({ calls: z.array(ReceiptCall) });
