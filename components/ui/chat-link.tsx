"use client";
import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { chatPath, useOpenChat } from "@/lib/client/navigation.ts";

type Props = ComponentProps<"a"> & { chatId?: string; callId?: string; onOpen?(): void };

/** A link to a chat, or without `chatId` to a new one, that does not wait for the server. */
export function ChatLink({ chatId, callId, onOpen, ...props }: Props): ReactNode {
  const openChat = useOpenChat();
  function open(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    openChat(chatId, undefined, callId);
    onOpen?.();
  }
  return <a href={chatPath(chatId, callId)} onClick={open} {...props} />;
}
