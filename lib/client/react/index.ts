"use client";
// `saywhen/react`: a chat in someone else's page.
import { type UseChatHelpers, useChat } from "@ai-sdk/react";
import { useEffect, useMemo } from "react";
import type { ChatMessage } from "../../protocol/messages.ts";
import { useStore } from "../use-store.ts";
import { createChatClient } from "./chat-client.ts";

export type { ChatMessage } from "../../protocol/messages.ts";
export type { Receipt } from "../../protocol/receipt.ts";

export type SaywhenChatOptions = {
  /** The chat. An id that nobody has used begins a new one. */
  id: string;
  /** The handler's `basePath`. The default is `/api`. */
  api?: string;
};

export type SaywhenChat = UseChatHelpers<ChatMessage> & {
  /** Whether the history has come. Until then `messages` is empty. */
  loaded: boolean;
};

/**
 * What `useChat` returns, with the history loaded and a running answer resumed. `addToolApprovalResponse` and
 * `addToolOutput` continue the run at once. `stop()` is the user's Stop, and resolves when the answer has its ending.
 */
export function useSaywhenChat({ id, api = "/api" }: SaywhenChatOptions): SaywhenChat {
  const client = useMemo(() => createChatClient(id, api), [id, api]);
  useEffect(() => client.show(), [client]);
  const helpers = useChat({ chat: client.chat });
  const { loaded, error } = useStore(client.state);
  const { sendMessage, stop, catchUp } = client;
  return { ...helpers, loaded, error: error ?? helpers.error, sendMessage, stop, resumeStream: catchUp };
}
