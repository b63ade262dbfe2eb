// All of this person's runs that have not ended, wherever they began: in this tab, another, or a schedule.
import type { ActiveRuns, RunAtAGlance } from "../protocol/waiting.ts";
import { api } from "./api.ts";
import { chatList } from "./chat-list.ts";
import { chatIdIn } from "./navigation.ts";
import { createStore } from "./store.ts";
import { heldChats } from "./tab-chats.ts";

export const activeRuns = createStore<RunAtAGlance[]>([]);

export const countWaiting = (runs: RunAtAGlance[]): number => runs.reduce((sum, { waiting }) => sum + waiting, 0);

/** A run that was answered elsewhere may have blocked again since, which the list of chats cannot show. */
function show(runs: RunAtAGlance[]): void {
  const before = activeRuns.get();
  activeRuns.set(runs);
  for (const { chatId, version } of before) {
    if (runs.find((run) => run.chatId === chatId)?.version !== version) heldChats.get(chatId)?.catchUp();
  }
}

/** Names the chat that is before the person's eyes, which then sends their devices no notification. */
function watching(): string {
  const chatId = !document.hidden && document.hasFocus() && chatIdIn(location.pathname);
  return chatId && chatList.get().chats.some(({ id }) => id === chatId)
    ? `?watching=${encodeURIComponent(chatId)}`
    : "";
}

/** Reads them whenever the list of chats has been read, so never in a hidden tab. Returns how to end that. */
export function followActiveRuns(): () => void {
  let [asked, shown] = [0, 0];
  return chatList.subscribe(async () => {
    // The list itself says that the server is out of reach.
    if (chatList.get().error) return;
    const number = ++asked;
    const reply = await api<ActiveRuns>(`/api/active${watching()}`).catch(() => undefined);
    if (!reply || number < shown) return;
    shown = number;
    show(reply.runs);
  });
}
