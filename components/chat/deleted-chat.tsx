import type { ReactNode } from "react";
import { Button } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/states.tsx";
import { giveBack } from "@/lib/client/chat/outbox.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import { newChatSession } from "@/lib/client/chat/sessions.ts";
import { EMPTY_DRAFT, hasContent } from "@/lib/client/drafts.ts";
import { useOpenChat } from "@/lib/client/navigation.ts";
import { useStore } from "@/lib/client/use-store.ts";

export function DeletedChat({ session }: { session: Session }): ReactNode {
  const hasDraft = useStore(session.draft, hasContent);
  const openChat = useOpenChat();
  function moveOn(): void {
    giveBack(newChatSession(), [session.draft.get()]);
    session.draft.set(EMPTY_DRAFT);
    openChat();
  }
  const action = <Button onClick={moveOn}>{hasDraft ? "Take my message to a new chat" : "Start a new chat"}</Button>;
  return (
    <div role="status" className="my-auto">
      <EmptyState title="This chat was deleted" action={action}>
        Its messages are gone, and nothing more can be sent to it.
      </EmptyState>
    </div>
  );
}
