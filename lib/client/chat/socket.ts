import { WebSocketChatTransport } from "ai";
import type { ChatMessage } from "../../protocol/messages.ts";

/** It connects on first use, and carries any number of streams. */
export const socket = new WebSocketChatTransport<ChatMessage>({ url: "/api/live" });
