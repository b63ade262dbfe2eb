import type { ReactNode } from "react";
import { focusMessageBox } from "@/components/composer/message-box.tsx";
import { Button } from "@/components/ui/button.tsx";
import { Notice } from "@/components/ui/states.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { archiveChat } from "@/lib/client/chat-list.ts";
import { toastError } from "@/lib/client/toast.ts";
import { useStore } from "@/lib/client/use-store.ts";

export function ArchivedNotice({ session }: { session: Session }): ReactNode {
  if (!useStore(session.state, (state) => state.archived)) return null;
  const unarchive = (
    <Button size="sm" onClick={() => archiveChat(session.id, false).then(focusMessageBox, toastError)}>
      Unarchive
    </Button>
  );
  return (
    <div className="mx-auto w-full max-w-3xl px-2 pb-2 md:px-3">
      <Notice action={unarchive}>This chat is archived, so the sidebar does not list it.</Notice>
    </div>
  );
}
