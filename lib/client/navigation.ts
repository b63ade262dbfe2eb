import { usePathname, useRouter } from "next/navigation";
import { useCallback } from "react";
import { chatPath } from "../protocol/chat-path.ts";
import { type Hit, wantedHit } from "./search/wanted-hit.ts";
import { drawerOpen } from "./sidebar.ts";

export { chatPath };

export const projectPath = (id: string): string => `/projects/${encodeURIComponent(id)}`;

export function chatIdIn(path: string): string | undefined {
  const segment = /^\/chat\/([^/]+)$/.exec(path)?.[1];
  return segment && decodeURIComponent(segment);
}

/** Undefined on a new chat that has not been sent, and on other pages. */
export const useCurrentChatId = (): string | undefined => chatIdIn(usePathname());

/** Opens a chat, at a search hit or a call if one is given; without an id, a new chat. */
export function useOpenChat(): (chatId?: string, hit?: Hit, callId?: string) => void {
  const router = useRouter();
  return useCallback(
    (chatId, hit, callId) => {
      drawerOpen.set(false);
      wantedHit.set(hit);
      const [from, to] = [location.pathname, chatPath(chatId, callId)];
      if (from === to) return;
      // Every chat is the same page, so only the address changes. Next.js follows `pushState` without asking the server.
      if (from === "/" || chatIdIn(from)) history.pushState(null, "", to);
      else router.push(to);
    },
    [router],
  );
}
