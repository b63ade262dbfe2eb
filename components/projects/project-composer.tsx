import { type ReactNode, useEffect, useLayoutEffect } from "react";
import { Composer } from "@/components/composer/composer.tsx";
import { type Session, update } from "@/lib/client/chat/session.ts";
import { show } from "@/lib/client/chat/sessions.ts";
import { stop } from "@/lib/client/chat/stop.ts";
import { useOpenChat } from "@/lib/client/navigation.ts";
import { useSpareEscape } from "@/lib/client/shortcuts.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { Project } from "@/lib/protocol/projects.ts";

/** The page moves to the chat once the server has its message. Until then a failure leaves the text here. */
export function ProjectComposer({ project, session }: { project: Project; session: Session }): ReactNode {
  const openChat = useOpenChat();
  const hasBegun = useStore(session.state, (state) => !state.first);
  useEffect(() => show(session), [session]);
  useLayoutEffect(() => update(session, { projectOptions: project.options }), [session, project.options]);
  useEffect(() => void (hasBegun && openChat(session.id)), [hasBegun, openChat, session]);
  useSpareEscape(() => void stop(session));
  return (
    // The composer has a margin of its own.
    <div className="-mx-2 -mb-2 md:-mx-3 md:-mb-5">
      <Composer session={session} />
    </div>
  );
}
