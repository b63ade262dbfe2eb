import { usePathname, useRouter } from "next/navigation";
import { useCallback } from "react";
import { drawerOpen } from "./sidebar.ts";
import { wantedTurn } from "./tab-chats.ts";

export const chatPath = (id?: string): string => (id ? `/chat/${encodeURIComponent(id)}` : "/");

function chatIdIn(path: string): string | undefined {
  const segment = /^\/chat\/([^/]+)$/.exec(path)?.[1];
  return segment && decodeURIComponent(segment);
}

/** Undefined on a new chat that has not been sent, and on other pages. */
export const useCurrentChatId = (): string | undefined => chatIdIn(usePathname());

/** Opens a chat, at the turn of `runId` if one is given; without an id, a new chat. */
export function useOpenChat(): (chatId?: string, runId?: string) => void {
  const router = useRouter();
  return useCallback(
    (chatId, runId) => {
      drawerOpen.set(false);
      wantedTurn.set(chatId && runId ? { chatId, runId } : undefined);
      const [from, to] = [location.pathname, chatPath(chatId)];
      if (from === to) return;
      // Every chat is the same page, so only the address changes. Next.js follows `pushState` without asking the server.
      if (from === "/" || chatIdIn(from)) history.pushState(null, "", to);
      else router.push(to);
    },
    [router],
  );
}
