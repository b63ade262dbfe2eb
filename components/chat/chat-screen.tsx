"use client";
import { type ReactNode, useEffect, useSyncExternalStore } from "react";
import { Composer } from "@/components/composer/composer.tsx";
import { DropZone } from "@/components/composer/drop-zone.tsx";
import { WithFiles } from "@/components/files/with-files.tsx";
import { attach } from "@/lib/client/chat/attach.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import { newChatSession, onNewChatChanged, sessionFor, settleNewChat, show } from "@/lib/client/chat/sessions.ts";
import { stop } from "@/lib/client/chat/stop.ts";
import { chatPath, useCurrentChatId } from "@/lib/client/navigation.ts";
import { useSpareEscape } from "@/lib/client/shortcuts.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { ArchivedNotice } from "./archived-notice.tsx";
import { ChatHeader } from "./chat-header.tsx";
import { Transcript } from "./transcript.tsx";

/** Both `/` and `/chat/{id}`. It goes by the address alone, so that moving between chats needs no server. */
export function ChatScreen(): ReactNode {
  const addressed = useCurrentChatId();
  const findSession = () => (addressed ? sessionFor(addressed) : newChatSession());
  const session = useSyncExternalStore(onNewChatChanged, findSession, findSession);
  const begun = useStore(session.state, (state) => state.turns.length > 0);

  useEffect(() => {
    if (addressed) settleNewChat(session);
    else if (begun) history.replaceState(null, "", chatPath(session.id));
  }, [addressed, begun, session]);

  return <ChatView key={session.id} session={session} />;
}

function ChatView({ session }: { session: Session }): ReactNode {
  useEffect(() => show(session), [session]);
  useSpareEscape(() => void stop(session));
  return (
    <WithFiles session={session}>
      <ChatHeader session={session} />
      <Transcript session={session} />
      <ArchivedNotice session={session} />
      <Composer session={session} />
      <DropZone
        title="Drop to attach"
        hint="Documents, tables, images, code, or any other file"
        onDrop={({ files }) => {
          for (const file of files) void attach(session, file);
        }}
      />
      <Announcer session={session} />
    </WithFiles>
  );
}

/** The transcript itself is silent: a screen reader hears how a run ended, and not each token. */
function Announcer({ session }: { session: Session }): ReactNode {
  const announcement = useStore(session.state, (state) => state.announcement);
  return (
    <p role="status" className="sr-only">
      {announcement}
    </p>
  );
}
