import type { ReactNode } from "react";
import { Button } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/states.tsx";
import { giveBack } from "@/lib/client/chat/outbox.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import { newChatSession } from "@/lib/client/chat/sessions.ts";
import { EMPTY_DRAFT, hasContent } from "@/lib/client/drafts.ts";
import { useOpenChat } from "@/lib/client/navigation.ts";
import { useStore } from "@/lib/client/use-store.ts";

/** The way on from a chat that cannot be sent to. It takes along what was typed there. */
export function MoveOnButton({ session }: { session: Session }): ReactNode {
  const hasDraft = useStore(session.draft, hasContent);
  const openChat = useOpenChat();
  function moveOn(): void {
    giveBack(newChatSession(), [session.draft.get()]);
    session.draft.set(EMPTY_DRAFT);
    openChat();
  }
  return <Button onClick={moveOn}>{hasDraft ? "Take my message to a new chat" : "Start a new chat"}</Button>;
}

export function DeletedChat({ session }: { session: Session }): ReactNode {
  return (
    <div role="status" className="my-auto">
      <EmptyState title="This chat was deleted" action={<MoveOnButton session={session} />}>
        Its messages are gone, and nothing more can be sent to it.
      </EmptyState>
    </div>
  );
}
