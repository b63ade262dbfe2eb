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

function useInBrowser({ id, api = "/api" }: SaywhenChatOptions): SaywhenChat {
  const client = useMemo(() => createChatClient(id, api), [id, api]);
  useEffect(() => client.show(), [client]);
  const helpers = useChat({ chat: client.chat });
  const { loaded, error } = useStore(client.state);
  const { sendMessage, stop, catchUp } = client;
  return { ...helpers, loaded, error: error ?? helpers.error, sendMessage, stop, resumeStream: catchUp };
}

/**
 * What the browser's first render has too. It calls no hook: Next.js's server leaves this package out of its bundle,
 * so the React that this file imports there is not the one that renders.
 */
function onServer({ id }: SaywhenChatOptions): SaywhenChat {
  const unusable = (): never => {
    throw new Error("A chat can be used only in the browser.");
  };
  return {
    id,
    loaded: false,
    status: "ready",
    error: undefined,
    messages: [],
    experimental_queuedMessages: [],
    sendMessage: unusable,
    regenerate: unusable,
    stop: unusable,
    resumeStream: unusable,
    setMessages: unusable,
    clearError: unusable,
    addToolResult: unusable,
    addToolOutput: unusable,
    addToolApprovalResponse: unusable,
    experimental_removeQueuedMessage: unusable,
    experimental_sendQueuedMessageNow: unusable,
  };
}

/**
 * What `useChat` returns, with the history loaded and a running answer resumed. `addToolApprovalResponse` and
 * `addToolOutput` continue the run at once. `stop()` is the user's Stop, and resolves when the answer has its ending.
 */
export const useSaywhenChat: (options: SaywhenChatOptions) => SaywhenChat =
  typeof window === "undefined" ? onServer : useInBrowser;
