// What the rest of the page may know of this tab's chats. They live here, above the route, so that moving between
// pages stops nothing. This file does not import the AI SDK.
import { api } from "./api.ts";
import { createStore } from "./store.ts";

export type ActiveStatus = "running" | "blocked";

/** What a list of chats has just learnt of one of them. `status` is absent when no run is active. */
export type ChatNews = {
  id: string;
  title: string;
  projectId?: string;
  status?: ActiveStatus;
  updatedAt?: number | string;
};

interface HeldChat {
  title(): string;
  stop(): Promise<void>;
  /** This tab has renamed, moved or archived it. */
  change(changes: { title?: string; projectId?: string; archived?: boolean }): void;
  hear(news: ChatNews): void;
  /** Reads it again, if it is in view and no stream keeps it current. */
  catchUp(): void;
  dispose(): void;
}

export const heldChats = new Map<string, HeldChat>();

/** The chats whose runs this tab is reading. It knows of these before any list does. */
export const runningHere = createStore<ReadonlySet<string>>(new Set());

export function setRunningHere(id: string, running: boolean): void {
  if (runningHere.get().has(id) === running) return;
  const ids = new Set(runningHere.get());
  if (running) ids.add(id);
  else ids.delete(id);
  runningHere.set(ids);
}

const changes = createStore(0);
/** Calls back when this tab has changed a chat: a run began, blocked or ended. */
export const onChatsChanged = changes.subscribe;
export const announceChatsChanged = (): void => changes.set(changes.get() + 1);

/** Lets held chats notice a new title, or a run that began or ended elsewhere. */
export function reportChats(chats: ChatNews[]): void {
  for (const chat of chats) heldChats.get(chat.id)?.hear(chat);
}

/** The user's Stop, wherever the run began. */
export async function stopChat(id: string): Promise<void> {
  const held = runningHere.get().has(id) ? heldChats.get(id) : undefined;
  await (held ? held.stop() : api(`/api/chat/${encodeURIComponent(id)}/stop`, { body: {} }));
  announceChatsChanged();
}

/** After a chat was deleted. If it is open, go to a new chat too. */
export function forgetChat(id: string): void {
  heldChats.get(id)?.dispose();
  heldChats.delete(id);
  setRunningHere(id, false);
}
