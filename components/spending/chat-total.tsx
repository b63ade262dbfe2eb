import type { ReactNode } from "react";
import { chatsApi, type Session } from "@/lib/client/chat/session.ts";
import { plural } from "@/lib/client/format.ts";
import { formatCost } from "@/lib/client/spending/money.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { ChatCost } from "@/lib/protocol/spending.ts";
import { useReloadAfterSpending } from "./use-reload-after-spending.ts";

/** What the chat has cost. Where no price is known, as with a local model, it shows nothing. */
export function ChatTotal({ session }: { session: Session }): ReactNode {
  const { value, reload } = useRemote<ChatCost>(chatsApi(session, "/cost"));
  useReloadAfterSpending(session, reload);
  if (!value?.cost) return null;
  const { cost, unpricedRequests } = value;
  const leftOut = unpricedRequests > 0 ? `, but for ${plural(unpricedRequests, "request")} with no price` : "";
  return (
    <span
      title={`What this chat has cost, with all its branches, titles and summaries${leftOut}`}
      className="px-2 text-muted text-xs tabular-nums"
    >
      <span className="sr-only">This chat has cost </span>
      {formatCost(cost, unpricedRequests > 0)}
    </span>
  );
}
