import { useChat } from "@ai-sdk/react";
import type { DynamicToolUIPart } from "ai";
import { createTurn, type Turn } from "@/lib/client/chat/turn.ts";
import type { ChatMessage } from "@/lib/protocol/messages.ts";

/** Hooks cannot be left out, so they follow this where there is no turn. */
export const NO_TURN = createTurn("none", "none");

export function useAnswer({ chat }: Turn = NO_TURN): ChatMessage | undefined {
  return useChat({ chat }).messages.findLast(({ role }) => role === "assistant");
}

export const callsIn = (answer: ChatMessage | undefined): DynamicToolUIPart[] =>
  answer?.parts.filter((part) => part.type === "dynamic-tool") ?? [];
