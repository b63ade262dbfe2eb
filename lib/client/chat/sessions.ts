// The sessions of this tab. They outlive their views, so that moving between chats stops nothing.
import { EMPTY_DRAFT, readDraft, saveDraft } from "../drafts.ts";
import { newId } from "../ids.ts";
import { createStore } from "../store.ts";
import { type ChatNews, heldChats } from "../tab-chats.ts";
import { refresh } from "./runs.ts";
import { createSession, giveBack, type Session, takeFollowUps, update } from "./session.ts";
import { stop } from "./stop.ts";
import { dropOlder } from "./transcript.ts";

const MOST_SESSIONS = 30;
const sessions = new Map<string, Session>();

/** The id that the next new chat will have. */
export const newChatId = createStore(newId());
const NEW_CHAT_DRAFT = "new";

/** Once a new chat has an address of its own, "New chat" means another. */
export function settleNewChat(session: Session): void {
  if (session.id !== newChatId.get()) return;
  saveDraft(NEW_CHAT_DRAFT, EMPTY_DRAFT);
  saveDraft(session.id, session.draft.get());
  newChatId.set(newId());
}

function release(session: Session): void {
  sessions.delete(session.id);
  heldChats.delete(session.id);
}

function hold(session: Session): void {
  const draftKey = () => (session.id === newChatId.get() ? NEW_CHAT_DRAFT : session.id);
  session.draft.set(readDraft(draftKey()));
  session.draft.subscribe(() => saveDraft(draftKey(), session.draft.get()));

  let lastHeard: ChatNews["updatedAt"];
  sessions.set(session.id, session);
  heldChats.set(session.id, {
    title: () => session.state.get().title,
    stop: () => stop(session),
    hear({ title, status = "idle", updatedAt }) {
      const state = session.state.get();
      if (title !== state.title) update(session, { title });
      const changed = status !== state.status || updatedAt !== lastHeard;
      lastHeard = updatedAt;
      if (changed && session.inView && !session.reading && !session.compaction) void refresh(session);
    },
    dispose() {
      update(session, { followUps: [] });
      session.draft.set(EMPTY_DRAFT);
      session.inView = false;
      void session.reading?.turn.chat.stop();
      release(session);
    },
  });
}

export function sessionFor(id: string, isNew: boolean): Session {
  const known = sessions.get(id);
  if (known) return known;
  const session = createSession(id, isNew);
  // On the server this module is shared by all users, and holds nothing.
  if (typeof window === "undefined") return session;

  const spare = [...sessions.values()].find((other) => !other.inView && other.state.get().status === "idle");
  if (spare && sessions.size >= MOST_SESSIONS) release(spare);
  hold(session);
  return session;
}

/** Keeps a chat up to date while it is shown. Returns the function that ends that. */
export function show(session: Session): () => void {
  const catchUp = () => {
    if (session.id !== newChatId.get() && !session.reading && !document.hidden) void refresh(session);
  };
  const listening = new AbortController();
  for (const event of ["focus", "online", "visibilitychange"]) addEventListener(event, catchUp, listening);
  session.inView = true;
  if (session.id !== newChatId.get() && !session.reading) void refresh(session);

  return () => {
    listening.abort();
    session.inView = false;
    dropOlder(session);
    // Watching holds a connection, and leaving it stops nothing.
    if (session.reading?.watching && session.state.get().followUps.length === 0) void session.reading.turn.chat.stop();
  };
}

// Follow-ups live in the tab. As drafts they survive it.
globalThis.addEventListener?.("pagehide", () => {
  for (const session of sessions.values()) giveBack(session, takeFollowUps(session));
});
