import type { Session } from "@/lib/client/chat/session.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { ChatOptions } from "@/lib/protocol/chat-options.ts";

/** The options with which the chat's next message is answered. */
export function useOptions(session: Session): ChatOptions {
  const own = useStore(session.state, (state) => state.options);
  return { ...useStore(session.state, (state) => state.projectOptions), ...own };
}

export const someAreOff = ({ toolsOff, serversOff, memory }: Partial<ChatOptions>): boolean =>
  Boolean(toolsOff?.length || serversOff?.length || memory === false);
