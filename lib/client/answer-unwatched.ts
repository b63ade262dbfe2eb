import type { Answer } from "../protocol/receipt.ts";
import type { WaitingCall } from "../protocol/waiting.ts";
import { request } from "./api.ts";
import { announceChatsChanged, heldChats } from "./tab-chats.ts";

/** Answers a hook without reading how the run goes on. Nobody has closed a tab on it, so it does go on. */
export async function answerUnwatched(
  { chatId, runId, callId }: Pick<WaitingCall, "chatId" | "runId" | "callId">,
  answer: Answer,
): Promise<void> {
  try {
    const { body } = await request(`/api/chat/${encodeURIComponent(chatId)}/answer`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ runId, callId, answer, onDisconnect: "continue" }),
    });
    body?.cancel().catch(() => {});
  } finally {
    heldChats.get(chatId)?.catchUp();
    announceChatsChanged();
  }
}
