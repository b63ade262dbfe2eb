import { type ChatTransport, type DynamicToolUIPart, WebSocketChatTransport } from "ai";
import type { ChatMessage } from "../../protocol/messages.ts";
import type { Answer } from "../../protocol/receipt.ts";

/** It connects on first use, and carries any number of streams. */
const live = new WebSocketChatTransport<ChatMessage>({ url: "/api/live" });

/** As the SDK's `addToolApprovalResponse` and `addToolOutput` mark a part. The server reads only the answer. */
function answeredPart(id: string, answer: Answer): DynamicToolUIPart {
  const part = { type: "dynamic-tool", toolName: "", toolCallId: id, input: {} } as const;
  if ("output" in answer) return { ...part, state: "output-available", output: answer.output };
  if ("declined" in answer) return { ...part, state: "output-error", errorText: answer.reason ?? "Declined." };
  return { ...part, state: "approval-responded", approval: { id, approved: answer.approved, reason: answer.reason } };
}

export const socket: ChatTransport<ChatMessage> = {
  reconnectToStream: (options) => live.reconnectToStream(options),
  sendMessages(options) {
    const { runId, callId, answer } = options.body as { runId: string; callId: string; answer?: Answer };
    if (!answer) return live.sendMessages(options);
    // The socket has no frame for an answer, and takes it as stock `useChat` sends it.
    return live.sendMessages({
      ...options,
      messages: [{ id: runId, role: "assistant", parts: [answeredPart(callId, answer)] }],
      body: "always" in answer && answer.always ? { alwaysAllow: [callId] } : {},
    });
  },
};
