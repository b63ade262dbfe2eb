export type { ChatPage, ChatSummary } from "../protocol/chats.ts";
export { type ErrorCode, Refusal } from "../protocol/errors.ts";
export type { ChatChunk, ChatMessage } from "../protocol/messages.ts";
export type { Answer, Hook, Outcome, Question, Receipt } from "../protocol/receipt.ts";
export type { Finding, Source } from "../protocol/sources.ts";
export { createHandler, type HandlerOptions } from "./create-handler.ts";
export { openAgent } from "./open-agent.ts";
export { RunFailed } from "./run-failed.ts";
export type * from "./types.ts";
