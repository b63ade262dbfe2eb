import { useEffect, useEffectEvent } from "react";
import type { Session, SessionState } from "@/lib/client/chat/session.ts";

/** Reads a sum again whenever the chat may have added to it: a run or a compaction has ended, or a title has come. */
export function useReloadAfterSpending(session: Session, reload: () => unknown): void {
  const onSpent = useEffectEvent(reload);
  useEffect(() => {
    let before: SessionState = session.state.get();
    return session.state.subscribe(() => {
      const now = session.state.get();
      const ended = now.status !== before.status && (before.status === "running" || before.status === "compacting");
      if (ended || now.title !== before.title) onSpent();
      before = now;
    });
  }, [session]);
}
