// One chat as this tab holds it: plain data, which the functions of this folder act on.
import { messageOf } from "../../protocol/errors.ts";
import type { FileRef } from "../../protocol/files.ts";
import type { ChatOptions } from "../../protocol/messages.ts";
import type { ProjectOptions } from "../../protocol/projects.ts";
import { isActive, type Receipt } from "../../protocol/receipt.ts";
import type { SharedChat } from "../../protocol/sharing.ts";
import { type Draft, EMPTY_DRAFT, type Outgoing } from "../drafts.ts";
import { createStore, patch, type Store } from "../store.ts";
import { type ActiveStatus, setRunningHere } from "../tab-chats.ts";
import { receiptOf, type Turn } from "./turn.ts";

/** A file on its way into the draft. Once it is `stored`, it waits only for those that were chosen before it. */
export type Upload = { id: string; name: string; stored?: FileRef; problem?: string };

/** It changes when a run begins or ends, never for a token or a keystroke. */
export type SessionState = {
  loaded: boolean;
  /** The server has no message of this chat yet. */
  first: boolean;
  deleted: boolean;
  title: string;
  options: ChatOptions;
  /** Until its first message, only this tab knows that a new chat is to begin in a project. */
  projectId?: string;
  /** The project's options, which that first message will bring with it. */
  projectOptions?: ProjectOptions;
  archived?: boolean;
  turns: Turn[];
  hasMore: boolean;
  branches: Record<string, string[]>;
  status: ActiveStatus | "compacting" | "idle";
  stopping: boolean;
  /** The run for which a Stop is on its way. */
  stopOwed?: string;
  context?: Receipt["context"];
  outbox: Outgoing[];
  uploads: Upload[];
  /** The person has sent what is in the box, and it waits for an upload, a Stop or the transcript. */
  sendWhenReady: boolean;
  /** Why the last thing that the user tried did not work. */
  problem?: string;
  /** Why the transcript may be out of date. */
  outOfTouch?: string;
  /** For screen readers. */
  announcement?: string;
};

/** A stream that is being read. `accepted` says whether the server took the request, once that is known. */
export type Reading = {
  turn: Turn;
  watching: boolean;
  /** The person has just asked for it, and so expects to see it. */
  byHand: boolean;
  accepted: Promise<boolean>;
  ended: Promise<void>;
};

export type Session = {
  id: string;
  state: Store<SessionState>;
  draft: Store<Draft>;
  /** The text of each open editor, by run id. */
  edits: Store<Record<string, string>>;
  inView: boolean;
  /** The id was made up here and the server has not been told of it, so there is nothing to load. */
  unused: boolean;
  reading?: Reading;
  compaction?: AbortController;
  /** The Stop on its way, and the catching up after it. */
  stopping?: Promise<void>;
  /** Counts changes to the turns. A transcript that was asked for before the latest one is stale. */
  version: number;
  /** The latest request for the transcript. */
  loading?: Promise<void>;
  retry?: ReturnType<typeof setTimeout>;
  /** It is a shared copy, to be read only. This holds all that the views would otherwise ask the server for. */
  shared?: SharedChat;
};

export function createSession(id: string, isNew: boolean): Session {
  const state = createStore<SessionState>({
    loaded: isNew,
    first: isNew,
    deleted: false,
    title: "",
    options: { allowedTools: [] },
    turns: [],
    hasMore: false,
    branches: {},
    status: "idle",
    stopping: false,
    outbox: [],
    uploads: [],
    sendWhenReady: false,
  });
  return {
    id,
    state,
    draft: createStore(EMPTY_DRAFT),
    edits: createStore({}),
    inView: false,
    unused: isNew,
    version: 0,
  };
}

export const chatApi = ({ id }: Session, path = ""): string => `/api/chat/${encodeURIComponent(id)}${path}`;
export const chatsApi = ({ id }: Session, path = ""): string => `/api/chats/${encodeURIComponent(id)}${path}`;

/** Who wrote the chat's messages, as the start of a sentence. */
export const authorOf = ({ shared }: Session): string => (shared ? "The author" : "You");

export const lastTurn = (session: Session): Turn | undefined => session.state.get().turns.at(-1);

function statusOf(session: Session): SessionState["status"] {
  if (session.compaction) return "compacting";
  if (session.reading) return "running";
  const status = receiptOf(lastTurn(session))?.status;
  return status && isActive(status) ? (status as ActiveStatus) : "idle";
}

/** Applies changes, and works out again what follows from the turns. */
export function update(session: Session, changes: Partial<SessionState> = {}): void {
  patch(session.state, changes);
  const measured = session.state.get().turns.findLast((turn) => receiptOf(turn)?.context);
  patch(session.state, { status: statusOf(session), context: receiptOf(measured)?.context });
  setRunningHere(session.id, Boolean(session.reading || session.compaction));
}

export const report = (session: Session, error: unknown): void => update(session, { problem: messageOf(error) });
