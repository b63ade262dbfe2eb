import type { ReactNode } from "react";
import type { CallBodyProps } from "@/components/chat/call-views/call-view.ts";
import { ChatLink } from "@/components/ui/chat-link.tsx";
import type { ChatHit } from "@/lib/protocol/memory.ts";

export default function FoundChats({ part }: CallBodyProps): ReactNode {
  // A program's own tool, or an imported chat, may use this name for another output.
  const hits = (part.output as { hits?: (ChatHit | null)[] } | null | undefined)?.hits;
  if (!Array.isArray(hits)) return null;
  if (hits.length === 0) return <p className="text-muted">No other chat has those words.</p>;
  return (
    <ul className="space-y-2">
      {hits.map((hit, at) => (
        <li key={at}>
          <ChatLink chatId={String(hit?.chatId)} className="link wrap-anywhere">
            {String(hit?.title)}
          </ChatLink>
          <p className="truncate text-[0.8125rem] text-muted">{`${hit?.day} · ${hit?.user}`}</p>
        </li>
      ))}
    </ul>
  );
}
