// The sessions of this tab. They outlive their views, so that moving between chats stops nothing.
import { EMPTY_DRAFT, hasContent, leftBehind, passOnNewChat, takeNewChat, unsentChats } from "../drafts.ts";
import { newId } from "../ids.ts";
import { createStore } from "../store.ts";
import { type ChatNews, heldChats } from "../tab-chats.ts";
import { adoptUnsent, keepUnsent } from "./keep-unsent.ts";
import { followUpsOf } from "./outbox.ts";
import { refresh } from "./runs.ts";
import { createSession, type Session, update } from "./session.ts";
import { stop } from "./stop.ts";
import { dropOlder } from "./transcript.ts";

const MOST_SESSIONS = 30;
/** The name under which the first release kept a new chat's draft. */
const FIRST_RELEASE_NEW_CHAT = "new";

const sessions = new Map<string, Session>();
/** The new chat that the page began with, and the one that has taken its place since. */
let resumed: Session | undefined;
const newChat = createStore<Session | undefined>(undefined);
const currentNewChat = (): Session | undefined => newChat.get() ?? resumed;

/** On the server this module is shared by all users, and holds nothing. */
const isServer = typeof window === "undefined";
const BLANK_ON_SERVER = createSession("new", true);

function release(session: Session): void {
  sessions.delete(session.id);
  heldChats.delete(session.id);
}

const isSpare = (session: Session): boolean =>
  !session.inView && !session.stopping && session !== currentNewChat() && session.state.get().status === "idle";

function hold(session: Session): Session {
  const spare = [...sessions.values()].find(isSpare);
  if (spare && sessions.size >= MOST_SESSIONS) release(spare);
  sessions.set(session.id, session);
  keepUnsent(session);
  adoptUnsent(session, { own: true });

  let hadTurns = false;
  session.state.subscribe(() => {
    const { turns, first } = session.state.get();
    const failedToBegin = hadTurns && turns.length === 0 && first;
    hadTurns = turns.length > 0;
    if (failedToBegin) offerAsNewChat(session);
    else if (!session.inView) settleNewChat(session);
  });

  function catchUp(): void {
    if (session.inView && !session.reading && !session.compaction) void refresh(session);
  }
  let lastHeard: ChatNews["updatedAt"];
  heldChats.set(session.id, {
    title: () => session.state.get().title,
    stop: () => stop(session),
    change: (changes) => update(session, changes),
    hear({ title, projectId, status = "idle", updatedAt }) {
      const state = session.state.get();
      // Archived chats are in no list that reports here.
      if (title !== state.title || projectId !== state.projectId || state.archived) {
        update(session, { title, projectId, archived: false });
      }
      const changed = status !== state.status || updatedAt !== lastHeard;
      lastHeard = updatedAt;
      if (changed) catchUp();
    },
    catchUp,
    dispose() {
      update(session, { outbox: [] });
      session.draft.set(EMPTY_DRAFT);
      session.edits.set({});
      session.inView = false;
      void session.reading?.turn.chat.stop();
      release(session);
    },
  });
  return session;
}

export function sessionFor(id: string): Session {
  return isServer ? createSession(id, false) : (sessions.get(id) ?? hold(createSession(id, false)));
}

function holdNewChat(id: string, { unused }: { unused: boolean }): Session {
  return sessions.get(id) ?? hold({ ...createSession(id, true), unused });
}

/** The one that this tab had before a reload, or else the latest that was left unsent, or else a blank one. */
function resumeNewChat(): Session {
  const passed = takeNewChat();
  const left = passed ? undefined : unsentChats().find(({ projectId }) => !projectId);
  const session = holdNewChat(passed?.id ?? left?.id ?? newId(), { unused: !passed?.chosen && !left });
  adoptUnsent(session, { name: FIRST_RELEASE_NEW_CHAT });
  return session;
}

/** The session that "New chat" shows. */
export function newChatSession(): Session {
  if (isServer) return BLANK_ON_SERVER;
  // It is asked for while a view renders, when a store must not change.
  resumed ??= newChat.get() ?? resumeNewChat();
  return newChat.get() ?? resumed;
}
export const onNewChatChanged = newChat.subscribe;

/** The session that a project's page shows: the one that was begun there and never sent, or else a blank one. */
export function newChatIn(projectId: string): Session {
  const begun = [...sessions.values()].find(({ state }) => state.get().first && state.get().projectId === projectId);
  const left = unsentChats().find((chat) => chat.projectId === projectId);
  const session = left ? holdNewChat(left.id, { unused: false }) : (begun ?? holdNewChat(newId(), { unused: true }));
  update(session, { projectId });
  return session;
}

/** Once a new chat has a message, "New chat" means another. */
export function settleNewChat(session: Session): void {
  if (session !== currentNewChat() || session.state.get().turns.length === 0) return;
  newChat.set(holdNewChat(newId(), { unused: true }));
}

/** No list shows a chat without a message, so "New chat" leads back to it, unless something else has been begun. */
function offerAsNewChat(session: Session): void {
  // Its project's page leads back to it.
  if (session.state.get().projectId) return;
  const current = currentNewChat();
  if (!current || (current.unused && !hasContent(current.draft.get()))) newChat.set(session);
}

/** Keeps a chat up to date while it is shown. Returns the function that ends that. */
export function show(session: Session): () => void {
  const catchUp = () => {
    if (!session.unused && !session.reading) void refresh(session);
  };
  const listening = new AbortController();
  for (const event of ["focus", "online", "visibilitychange"]) {
    addEventListener(event, () => document.hidden || catchUp(), listening);
  }
  session.inView = true;
  const stopAdopting = leftBehind.subscribe(() => adoptUnsent(session) && refresh(session));
  adoptUnsent(session);
  catchUp();

  return () => {
    listening.abort();
    stopAdopting();
    session.inView = false;
    settleNewChat(session);
    dropOlder(session);
    // Watching holds a connection, and leaving it stops nothing.
    if (session.reading?.watching && followUpsOf(session).length === 0) void session.reading.turn.chat.stop();
  };
}

globalThis.addEventListener?.("pagehide", () => {
  const session = currentNewChat();
  if (session?.state.get().turns.length === 0) passOnNewChat({ id: session.id, chosen: !session.unused });
});
