import { z } from "zod";
import { dayIn } from "../util/day.ts";
import { MessageOptions, OnDisconnect } from "./chat-options.ts";
import { Id } from "./ids.ts";

/** Timers hold 32 bits. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function isTimeZone(timeZone: string): boolean {
  try {
    dayIn(timeZone);
    return true;
  } catch {
    return false;
  }
}

export const TimeZone = z.string().max(100).refine(isTimeZone, "expected a time zone, such as Europe/Lisbon");

export const RunOptions = MessageOptions.extend({
  runId: Id.optional().describe("Names the run in advance. Stop can then find it while the reply is still on its way."),
  projectId: Id.optional().describe("The project in which a new chat begins. A chat that has messages is not moved."),
  onDisconnect: OnDisconnect.optional(),
  timeZone: TimeZone.optional().describe("In which the model is told the day. The default is the server's."),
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

export const MessageId = z.string().min(1).max(256);

export const LastMessage = z.discriminatedUnion("role", [
  z.object({ id: MessageId.optional(), role: z.literal("user"), parts: z.array(UserPart) }),
  z.object({ id: MessageId, role: z.literal("assistant"), parts: z.array(AssistantPart) }),
]);

export const ChatBody = RunOptions.extend({
  id: Id,
  messages: z.array(z.unknown()).min(1).describe("`UIMessage`s. Only the last is read."),
  trigger: z.enum(["submit-message", "regenerate-message"]).optional(),
  messageId: MessageId.nullish(),
  existing: z.boolean().optional().describe("The chat must exist: if it was deleted, this is a 404 and no new chat."),
  alwaysAllow: z.array(z.string()).optional().describe("Approved calls whose tools this chat allows from now on."),
});
export type ChatBody = z.infer<typeof ChatBody>;

export const RunBody = RunOptions.extend({ chatId: Id.optional(), text: z.string() });

const reason = z.string().optional();
export const GivenAnswer = z.union(
  [
    z.object({ approved: z.boolean(), reason, always: z.boolean().optional() }),
    z.object({ output: z.json() }),
    z.object({ declined: z.literal(true), reason }),
  ],
  "expected { approved: true or false }, { output } or { declined: true }",
);

export const AnswerBody = RunOptions.omit({ projectId: true }).extend({
  runId: Id.optional().describe("The run that waits. The default is the chat's latest."),
  callId: z.string(),
  answer: GivenAnswer,
  alwaysAllow: ChatBody.shape.alwaysAllow,
});

export const StopBody = z.object({ runId: Id.optional() });
export const SteerBody = z.object({ runId: Id.optional(), text: z.string() });
export const CompactBody = z.object({ instructions: z.string().optional() });
export const BranchBody = z.object({ runId: Id });

export const TranscriptQuery = z.object({
  limit: z.coerce.number().int().min(1).max(1_000_000).optional().describe("How many messages, from the end."),
  before: MessageId.optional().describe("Only messages before the one with this id."),
});
export const UndoBody = z.object({ runId: Id, redo: z.boolean().optional() });
