"use client";
import type { ReactNode } from "react";
import { type ChatMessage, useSaywhenChat } from "saywhen/react";

export function Chat({ id }: { id: string }): ReactNode {
  const { messages, status, error, sendMessage, stop, addToolApprovalResponse } = useSaywhenChat({
    id,
    api: "/api/assistant",
  });
  const busy = status === "submitted" || status === "streaming";

  function show(part: ChatMessage["parts"][number], index: number): ReactNode {
    if (part.type === "text") return part.text;
    if (part.type !== "dynamic-tool") return null;
    if (part.state !== "approval-requested") return ` [${part.output ?? part.toolName}] `;
    return [true, false].map((approved) => (
      <button
        key={`${index}${approved}`}
        type="button"
        onClick={() => addToolApprovalResponse({ id: part.approval.id, approved })}
      >
        {approved ? `Approve ${part.toolName} ${JSON.stringify(part.input)}` : "Deny"}
      </button>
    ));
  }

  return (
    <form action={(form) => void sendMessage({ text: String(form.get("text")) })}>
      {messages.map(({ id, role, parts, metadata }) => (
        <p key={id}>
          <b>{role}:</b> {parts.map(show)} {metadata?.status === "cancelled" && <i>(stopped: {metadata.reason})</i>}
        </p>
      ))}
      {error && <p role="alert">{error.message}</p>}
      <input name="text" aria-label="Message" required />
      <input type="submit" value="Send" disabled={busy} />
      <input type="button" value="Stop" disabled={!busy} onClick={stop} />
    </form>
  );
}
