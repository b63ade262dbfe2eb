"use client";
import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { chatPath, useOpenChat } from "@/lib/client/navigation.ts";

/** A link to a chat, or without `chatId` to a new one, that does not wait for the server. */
export function ChatLink({ chatId, ...props }: ComponentProps<"a"> & { chatId?: string }): ReactNode {
  const openChat = useOpenChat();
  function open(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    openChat(chatId);
  }
  return <a href={chatPath(chatId)} onClick={open} {...props} />;
}
