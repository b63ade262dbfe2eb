// The shapes of replies, for the OpenAPI document. The compiler holds each to its type.
import { z } from "zod";
import { ChatOptions } from "./chat-options.ts";
import type { ErrorBody } from "./errors.ts";
import { Receipt } from "./receipt-schemas.ts";

export const ErrorReply = z.object({
  error: z.object({
    code: z.string(),
    message: z.string(),
    deleted: z.literal(true).optional(),
    field: z.string().optional(),
  }),
}) satisfies z.ZodType<ErrorBody>;

export const ReceiptReply = Receipt;

export const MessageReply = z.object({
  id: z.string(),
  role: z.enum(["user", "assistant"]),
  parts: z.array(z.looseObject({ type: z.string() })).describe("As in the AI SDK's `UIMessage`."),
  metadata: Receipt.optional().describe("An assistant message's receipt."),
});

export const TranscriptReply = z.object({
  id: z.string(),
  title: z.string(),
  pinned: z.boolean(),
  archived: z.literal(true).optional(),
  projectId: z.string().optional(),
  options: ChatOptions,
  messages: z.array(MessageReply),
  hasMore: z.boolean(),
  branches: z.record(z.string(), z.array(z.string())).describe("For each run that has alternatives, all their ids."),
});
