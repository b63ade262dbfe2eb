import type { DynamicToolUIPart } from "ai";
import { useMemo } from "react";
import type { Turn } from "@/lib/client/chat/turn.ts";
import { type DraftFields, draftReader } from "@/lib/client/files/draft-reader.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { ShownFile } from "./panel-context.ts";
import { callsIn } from "./use-answer.ts";

/** The text fields of a call's input: from its stream while that is read, and otherwise from the transcript. */
export function useDraft(turn: Turn, part: DynamicToolUIPart | undefined): DraftFields {
  const callId = part?.toolCallId ?? "";
  const json = useStore(turn.live, (live) => live.inputs[callId]);
  // Each call needs a reader of its own.
  const read = useMemo(draftReader, [callId]);
  if (!part?.input) return read(json ?? "");
  return Object.fromEntries(Object.entries(part.input).filter(([, value]) => typeof value === "string"));
}

/** How the panel finds this call. It cannot find a sub-agent's, which is no part of the turn's own answer. */
export function draftFor({ runId, chat }: Turn, { toolCallId: callId }: DynamicToolUIPart): ShownFile["draft"] {
  return callsIn(chat.lastMessage).some(({ toolCallId }) => toolCallId === callId) ? { runId, callId } : undefined;
}
