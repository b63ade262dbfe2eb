// What the panel shows. Each tab remembers that for each chat, so it is the same after a reload.
import { useCallback, useEffect, useEffectEvent, useState, useSyncExternalStore } from "react";
import { tryStorage } from "@/lib/client/drafts.ts";
import type { ChatMessage } from "@/lib/protocol/messages.ts";
import type { PanelState, Shown } from "./panel-context.ts";
import { callsIn } from "./use-answer.ts";

const ROOM_BESIDE = "(min-width: 64rem)";

function onRoomChange(listener: () => void): () => void {
  const query = matchMedia(ROOM_BESIDE);
  query.addEventListener("change", listener);
  return () => query.removeEventListener("change", listener);
}

const hasRoomBeside = (): boolean => matchMedia(ROOM_BESIDE).matches;
export const useRoomBeside = (): boolean => useSyncExternalStore(onRoomChange, hasRoomBeside, () => false);

/** `closed`: the person closed it. `offered` is the last call whose draft had its chance to open it. */
type Remembered = { shown?: Shown; closed?: boolean; offered?: string };

const keyOf = (chatId: string): string => `saywhen:panel:${chatId}`;
const recall = (chatId: string): Remembered =>
  tryStorage(() => JSON.parse(sessionStorage.getItem(keyOf(chatId)) ?? "{}")) ?? {};

function remember(chatId: string, changes: Remembered): void {
  tryStorage(() => sessionStorage.setItem(keyOf(chatId), JSON.stringify({ ...recall(chatId), ...changes })));
}

/** `answer` is the branch's last. A file that it begins to write opens by itself, where there is room. */
export function useShown(chatId: string, answer: ChatMessage | undefined): Pick<PanelState, "shown" | "show"> {
  const [shown, setShown] = useState<Shown>();
  const show = useCallback(
    (next?: Shown) => {
      remember(chatId, { shown: next, closed: !next });
      setShown(next);
    },
    [chatId],
  );
  useEffect(() => {
    const before = recall(chatId).shown;
    setShown(before && { ...before, byItself: true });
  }, [chatId]);

  const isRunning = answer?.metadata?.status === "running";
  const writing = isRunning ? callsIn(answer).findLast(({ toolName }) => toolName === "write_file") : undefined;
  const offer = useEffectEvent((callId: string) => {
    const { closed, offered } = recall(chatId);
    remember(chatId, { offered: callId });
    const isEditing = document.activeElement?.matches("[data-file-editor]");
    if (!answer || closed || offered === callId || isEditing || !hasRoomBeside()) return;
    show({ view: "file", draft: { runId: answer.id, callId }, byItself: true });
  });
  const callId = writing?.toolCallId;
  useEffect(() => void (callId && offer(callId)), [callId]);
  return { shown, show };
}
