import { type ReactNode, useState } from "react";
import { ChatListItem } from "@/components/sidebar/chat-list-item.tsx";
import { Button } from "@/components/ui/button.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { useCurrentChatId } from "@/lib/client/navigation.ts";
import { type ChatFilter, useChats } from "@/lib/client/projects/use-chats.ts";
import { runningHere } from "@/lib/client/tab-chats.ts";
import { useAction } from "@/lib/client/use-action.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { ChatSummary } from "@/lib/protocol/chats.ts";

export function ChatRows({ label, chats }: { label: string; chats: ChatSummary[] }): ReactNode {
  const running = useStore(runningHere);
  const currentId = useCurrentChatId();
  return (
    chats.length > 0 && (
      <ul aria-label={label} className="flex flex-col gap-px">
        {chats.map((chat) => (
          <ChatListItem key={chat.id} chat={chat} current={chat.id === currentId} runsHere={running.has(chat.id)} />
        ))}
      </ul>
    )
  );
}

type Props = { label: string; filter: ChatFilter; atFirst?: number; empty: string };

/** Beyond the `atFirst` latest, only the open chat and active ones show until more are asked for. */
export function FilteredChatRows({ label, filter, atFirst = Infinity, empty }: Props): ReactNode {
  const remote = useChats(filter);
  const currentId = useCurrentChatId();
  const [most, setMost] = useState(atFirst);
  const { busy, run } = useAction();
  return (
    // While the server is out of reach, the sidebar says so once, and each list keeps what it has.
    <Loaded remote={remote.value ? { ...remote, error: undefined } : remote}>
      {(chats) => {
        const shown = chats.filter((chat, at) => at < most || chat.active || chat.id === currentId);
        const more = shown.length < chats.length ? async () => setMost(Infinity) : remote.more;
        return (
          <div>
            <ChatRows label={label} chats={shown} />
            {chats.length === 0 && <p className="px-2.5 py-2 text-muted text-sm">{empty}</p>}
            {more && (
              <Button variant="ghost" size="sm" busy={busy} onClick={() => run(more)}>
                Show more chats
              </Button>
            )}
          </div>
        );
      }}
    </Loaded>
  );
}
