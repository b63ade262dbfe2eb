import { z } from "zod";

/** Chat and run ids stand in URLs and file names. */
export const Id = z.string().regex(/^(?!\.+$)[\w.:@~-]{1,128}$/, "expected 1 to 128 letters, digits or _ . : @ ~ -");

const ModelName = z.string().regex(/^[^\0]{1,500}$/, "expected a name of 1 to 500 characters");

/** Timers hold 32 bits. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const RunOptions = z.object({
  runId: Id.optional().describe("Names the run in advance. Stop can then find it while the reply is still on its way."),
  model: ModelName.optional().describe("Passed to the provider as it is, and remembered for the chat."),
  provider: Id.optional().describe("Which connected provider serves `model`. The default is the first."),
  onDisconnect: z.enum(["stop", "continue"]).optional(),
  timeoutMs: z.number().positive().max(LONGEST_TIMER_MS).optional().describe("A deadline for this attempt."),
});

export const UserPart = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({
    type: z.literal("file"),
    url: z.string(),
    filename: z.string().optional(),
    mediaType: z.string().optional(),
  }),
]);

const AssistantPart = z.object({
  type: z.string(),
  toolCallId: z.string().optional(),
  state: z.string().optional(),
  output: z.json().optional(),
  errorText: z.string().optional(),
  approval: z.object({ approved: z.boolean().optional(), reason: z.string().optional() }).optional(),
});

const MessageId = z.string().min(1).max(256);

export const LastMessage = z.discriminatedUnion("role", [
  z.object({ id: MessageId.optional(), role: z.literal("user"), parts: z.array(UserPart) }),
  z.object({ id: MessageId, role: z.literal("assistant"), parts: z.array(AssistantPart) }),
]);

export const ChatBody = RunOptions.extend({
  id: Id,
  messages: z.array(z.unknown()).min(1).describe("`UIMessage`s. Only the last is read."),
  trigger: z.enum(["submit-message", "regenerate-message"]).optional(),
  messageId: MessageId.nullish(),
  alwaysAllow: z.array(z.string()).optional().describe("Approved calls whose tools this chat allows from now on."),
});
export type ChatBody = z.infer<typeof ChatBody>;

export const RunBody = RunOptions.extend({ chatId: Id.optional(), text: z.string() });
export const StopBody = z.object({ runId: Id.optional() });
export const SteerBody = z.object({ runId: Id.optional(), text: z.string() });
export const CompactBody = z.object({ instructions: z.string().optional() });
export const BranchBody = z.object({ runId: Id });

export const TranscriptQuery = z.object({
  limit: z.coerce.number().int().min(1).max(1_000_000).optional().describe("How many messages, from the end."),
  before: MessageId.optional().describe("Only messages before the one with this id."),
});
