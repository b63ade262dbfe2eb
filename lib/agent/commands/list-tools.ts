import { withChanges } from "../../protocol/chat-options.ts";
import type { OfferedTool } from "../../protocol/chat-tools.ts";
import type { Offer, Turn } from "../extension.ts";
import type { Scope } from "../runtime.ts";
import { findChat } from "./chat-access.ts";

/** What the chat's next step would be offered with all of its switches on. */
export async function listTools(scope: Scope, signal: AbortSignal): Promise<OfferedTool[]> {
  const { runtime, chatId, userId } = scope;
  const [chat, profile] = await Promise.all([findChat(scope), runtime.profile(userId)]);
  const options = withChanges(chat?.options ?? {}, { toolsOff: null, serversOff: null, memory: null });
  const turn: Turn = { chatId, userId, profile, options, earlier: [], depth: 0, signal };
  const request = { signal, userId, admin: profile.admin, demo: profile.providers.length === 0 };
  let offer: Offer = { system: [], tools: await runtime.tools.list(request) };
  for (const extension of runtime.extensions) offer = (await extension.beforeStep?.(turn, offer)) ?? offer;
  return offer.tools.map((tool) => {
    const { name, description, server } = tool;
    return { name, description, server, asks: "needsApproval" in tool && tool.needsApproval !== false };
  });
}
