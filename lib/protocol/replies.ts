// The shapes of replies, for the OpenAPI document. The compiler holds each to its type.
import { z } from "zod";
import type { ErrorBody } from "./errors.ts";
import type { ChatOptions } from "./messages.ts";
import type { Receipt } from "./receipt.ts";

export const ErrorReply = z.object({
  error: z.object({ code: z.string(), message: z.string() }),
}) satisfies z.ZodType<ErrorBody>;

const Hook = z.union([
  z.object({ kind: z.literal("approval") }),
  z.object({
    kind: z.literal("question"),
    message: z.string(),
    options: z.array(z.string()).optional(),
    schema: z.looseObject({}).optional(),
  }),
]);

const Call = z.object({
  id: z.string(),
  tool: z.string(),
  outcome: z.enum(["queued", "waiting", "running", "done", "error", "denied", "interrupted", "not-started"]),
  hook: Hook.optional(),
});

const Reason = z.enum([
  ...(["length", "step-limit"] as const),
  ...(["user", "disconnected", "timeout", "aborted", "superseded", "shutdown"] as const),
  ...(["provider", "lost"] as const),
]);

export const ReceiptReply = z.object({
  status: z.enum(["running", "blocked", "completed", "cancelled", "failed"]),
  reason: Reason.optional(),
  error: z.string().optional(),
  calls: z.array(Call),
  usage: z.object({ inputTokens: z.number(), outputTokens: z.number(), estimated: z.boolean() }),
  startedAt: z.number(),
  endedAt: z.number().optional(),
  model: z.string().optional(),
  context: z.object({ tokens: z.number(), window: z.number().optional() }).optional(),
  withheld: z
    .array(z.enum(["images", "tools"]))
    .optional()
    .describe("What the model's server refused."),
  steers: z.array(z.object({ id: z.string(), text: z.string() })),
}) satisfies z.ZodType<Receipt>;

export const MessageReply = z.object({
  id: z.string(),
  role: z.enum(["user", "assistant"]),
  parts: z.array(z.looseObject({ type: z.string() })).describe("As in the AI SDK's `UIMessage`."),
  metadata: ReceiptReply.optional().describe("An assistant message's receipt."),
});

const Options = z.object({
  provider: z.string().optional(),
  model: z.string().optional(),
  instructions: z.string().optional(),
  onDisconnect: z.enum(["stop", "continue"]).optional(),
  allowedTools: z.array(z.string()),
}) satisfies z.ZodType<ChatOptions>;

export const TranscriptReply = z.object({
  id: z.string(),
  title: z.string(),
  pinned: z.boolean(),
  options: Options,
  messages: z.array(MessageReply),
  hasMore: z.boolean(),
  branches: z.record(z.string(), z.array(z.string())).describe("For each run that has alternatives, all their ids."),
});
