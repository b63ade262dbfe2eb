import { useEffect, useEffectEvent, useState } from "react";
import { chatsApi, type Session } from "@/lib/client/chat/session.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { BranchFiles } from "@/lib/protocol/files.ts";
import type { ChatMessage } from "@/lib/protocol/messages.ts";
import type { PanelState } from "./panel-context.ts";
import { callsIn } from "./use-answer.ts";

/** Changes whenever the files may have: with the branch's last run, and with each of its calls that made a file. */
function revisionOf(answer: ChatMessage): string {
  const { changes, status } = answer.metadata ?? {};
  const made = callsIn(answer).filter(({ toolMetadata }) => toolMetadata?.files || toolMetadata?.changes);
  return [answer.id, made.length, changes?.length, changes && status].join();
}

/** `answer` is the branch's last. A chat that has none has no files either, and nothing is asked of the server. */
export function useBranchFiles(
  session: Session,
  answer: ChatMessage | undefined,
): Pick<PanelState, "branch" | "isBehind"> {
  const branch = useRemote<BranchFiles>(chatsApi(session, "/files"), {
    revalidateOnMount: false,
    isPaused: () => session.unused,
  });
  const revision = answer && revisionOf(answer);
  const [known, setKnown] = useState<string>();
  const reload = useEffectEvent(branch.reload);
  useEffect(() => {
    let isLatest = true;
    if (revision) void reload().then(() => isLatest && setKnown(revision));
    return () => {
      isLatest = false;
    };
  }, [revision]);
  return { branch, isBehind: revision !== undefined && revision !== known };
}
