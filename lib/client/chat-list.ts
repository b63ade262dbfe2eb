import type { ChatChanges } from "../protocol/chat-requests.ts";
import type { ChatPage, ChatSummary } from "../protocol/chats.ts";
import { messageOf } from "../protocol/errors.ts";
import { api, hasStatus } from "./api.ts";
import { createStore, patch } from "./store.ts";
import { forgetChat, heldChats, onChatsChanged, reportChats, runningHere, stopChat } from "./tab-chats.ts";

export type ChatList = ChatPage & { loaded: boolean; error?: string };

export const chatList = createStore<ChatList>({ chats: [], loaded: false });

export const chatUrl = (id: string): string => `/api/chats/${encodeURIComponent(id)}`;

const BRISK_PAUSE_MS = 1500;
const IDLE_PAUSE_MS = 5000;
/** The model writes a title a moment after a run completes. */
const BRISK_AFTER_CHANGE_MS = 10_000;

const listOrder = (a: ChatSummary, b: ChatSummary): number =>
  Number(b.pinned) - Number(a.pinned) || b.updatedAt - a.updatedAt;

const fetchPage = (cursor?: string): Promise<ChatPage> =>
  api(cursor ? `/api/chats?cursor=${encodeURIComponent(cursor)}` : "/api/chats");

/** Rows that did not change keep their object, so that they are not drawn again. */
function merge(shown: ChatSummary[], fresh: ChatSummary[], keep: (chat: ChatSummary) => boolean): ChatSummary[] {
  const known = new Map(shown.map((chat) => [chat.id, chat]));
  const merged = new Map(shown.filter(keep).map((chat) => [chat.id, chat]));
  for (const chat of fresh) {
    const before = known.get(chat.id);
    merged.set(chat.id, before && JSON.stringify(before) === JSON.stringify(chat) ? before : chat);
  }
  return [...merged.values()].sort(listOrder);
}

/** Counts this tab's own edits. A reply to a request that began before one would undo it on the screen. */
export const chatEdits = createStore(0);

async function load(read: () => Promise<{ fresh: ChatSummary[]; apply(list: ChatList): ChatPage }>): Promise<void> {
  const editsBefore = chatEdits.get();
  try {
    const { fresh, apply } = await read();
    if (chatEdits.get() !== editsBefore) return load(read);
    chatList.set({ ...apply(chatList.get()), loaded: true });
    reportChats(fresh.map((chat) => ({ ...chat, status: chat.active?.status })));
  } catch (error) {
    patch(chatList, { error: messageOf(error) });
  }
}

/** Reads the top again, down to the newest unpinned chat and the last one that is marked as active. */
export function refreshChats({ dropOlder = false } = {}): Promise<void> {
  return load(async () => {
    const marked = chatList.get().chats.findLast((chat) => chat.active);
    const fresh: ChatSummary[] = [];
    let cursor: string | undefined;
    const isBelow = (chat: ChatSummary): boolean =>
      cursor !== undefined && listOrder(fresh.at(-1) ?? chat, chat) <= 0 && !fresh.some(({ id }) => id === chat.id);
    do {
      const page = await fetchPage(cursor);
      fresh.push(...page.chats);
      cursor = page.cursor;
    } while (cursor && (fresh.at(-1)?.pinned || (marked && isBelow(marked))));

    function apply(list: ChatList): ChatPage {
      // If no chat is in both, so much is new that there may be a gap between them.
      const joins = !dropOlder && list.chats.some((chat) => chat.id === fresh.at(-1)?.id);
      const chats = merge(list.chats, fresh, (chat) => joins && isBelow(chat));
      return { chats, cursor: chats.length > fresh.length ? list.cursor : cursor };
    }
    return { fresh, apply };
  });
}

export function loadOlderChats(): Promise<void> {
  return load(async () => {
    const from = chatList.get().cursor;
    const { chats, cursor } = await fetchPage(from);
    const apply = (list: ChatList): ChatPage =>
      list.cursor === from ? { chats: merge(list.chats, chats, () => true), cursor } : list;
    return { fresh: chats, apply };
  });
}

/** Keeps the list current while the tab is in view. Returns how to end that. */
export function followChats(): () => void {
  const listening = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let briskUntil = 0;
  let busy = false;
  let again = false;

  async function poll(): Promise<void> {
    clearTimeout(timer);
    again = busy;
    if (busy || listening.signal.aborted) return;
    busy = true;
    await refreshChats();
    busy = false;
    if (chatList.get().chats.some((chat) => chat.active?.status === "running")) hurry();
    if (again) void poll();
    else if (!document.hidden) timer = setTimeout(poll, Date.now() < briskUntil ? BRISK_PAUSE_MS : IDLE_PAUSE_MS);
  }
  function hurry(): void {
    briskUntil = Date.now() + BRISK_AFTER_CHANGE_MS;
  }

  const unsubscribe = onChatsChanged(() => {
    hurry();
    void poll();
  });
  document.addEventListener("visibilitychange", () => document.hidden || poll(), { signal: listening.signal });
  addEventListener("online", poll, { signal: listening.signal });
  void poll();
  return () => {
    listening.abort();
    unsubscribe();
    clearTimeout(timer);
  };
}

function edit(change: (chats: ChatSummary[]) => ChatSummary[]): void {
  chatEdits.set(chatEdits.get() + 1);
  patch(chatList, { chats: change(chatList.get().chats).sort(listOrder) });
}

async function editChat(id: string, body: ChatChanges, changes: Partial<ChatSummary>): Promise<void> {
  await api(chatUrl(id), { method: "PATCH", body });
  edit((chats) =>
    chats.map((chat) => (chat.id === id ? { ...chat, ...changes } : chat)).filter((chat) => !chat.archived),
  );
  heldChats.get(id)?.change(changes);
}

export const changeChat = (id: string, changes: { title?: string; pinned?: boolean }): Promise<void> =>
  editChat(id, changes, changes);

/** Without `projectId`, out of its project. */
export const moveChat = (id: string, projectId?: string): Promise<void> =>
  editChat(id, { projectId: projectId ?? null }, { projectId });

export async function archiveChat(id: string, archived: boolean): Promise<void> {
  await editChat(id, { archived }, { archived: archived || undefined });
  // Its place may be anywhere among the older pages.
  if (!archived) await refreshChats({ dropOlder: true });
}

export async function deleteChat(id: string): Promise<void> {
  // Without a WebSocket, streams can hold all of the browser's connections, and then the request below would wait behind its own run.
  if (runningHere.get().has(id)) await stopChat(id).catch(() => undefined);
  await api(chatUrl(id), { method: "DELETE" }).catch((error: unknown) => {
    if (!hasStatus(error, 404)) throw error;
  });
  forgetChat(id);
  edit((chats) => chats.filter((chat) => chat.id !== id));
}
