// Beginning, continuing and watching runs, and what follows when a stream ends.
import { messageOf } from "../../protocol/errors.ts";
import { toFilePart } from "../../protocol/files.ts";
import type { ChatMessage } from "../../protocol/messages.ts";
import type { Answer, ReceiptCall } from "../../protocol/receipt.ts";
import { answerUnwatched } from "../answer-unwatched.ts";
import { hasStatus } from "../api.ts";
import { type Draft, EMPTY_DRAFT, hasContent, type Outgoing } from "../drafts.ts";
import { newId } from "../ids.ts";
import { announceChatsChanged } from "../tab-chats.ts";
import { timeZone } from "./endpoint.ts";
import {
  confirmArrivals,
  followUpsOf,
  forgetReturned,
  giveBack,
  giveBackFollowUps,
  isInOutbox,
  removeOutgoing,
  returnToSender,
  setEdit,
  startSending,
} from "./outbox.ts";
import { read } from "./reading.ts";
import { lastTurn, report, type Session, update } from "./session.ts";
import { loadEnd } from "./transcript.ts";
import { createTurn, receiptOf, type Turn } from "./turn.ts";

const RETRY_MS = 2000;

type Prompt = {
  parts: ChatMessage["parts"];
  replaces?: Turn;
  regenerate?: boolean;
  /** What the person typed for it, if anything. With an `id`, it is a follow-up whose turn has come. */
  typed?: Draft & Partial<Pick<Outgoing, "id" | "edits">>;
};

/** Shows the new turn at once. If the server never takes it, all is as before, and the text is where it was typed. */
async function beginRun(session: Session, { parts, replaces, regenerate, typed = EMPTY_DRAFT }: Prompt): Promise<void> {
  const { turns: before, branches, status, deleted, loaded, projectId } = session.state.get();
  const outgoing = startSending(session, typed);
  if (status === "running" || status === "compacting") return returnToSender(session, outgoing);
  // The id is ours, so that Stop can name the run before the server has heard of it.
  const turn = createTurn(session.id, outgoing.id);
  const siblings = replaces && [...(branches[replaces.runId] ?? [replaces.runId]), turn.runId];
  // Otherwise the server would make a deleted chat anew, and the model would get no history.
  const existing = before.length > 0 || deleted;
  session.unused = false;
  update(session, {
    first: loaded && !existing,
    turns: [...(replaces ? before.slice(0, before.indexOf(replaces)) : before), turn],
    branches: siblings ? { ...branches, [turn.runId]: siblings } : branches,
  });

  const body = { runId: turn.runId, timeZone: timeZone(), ...(existing ? { existing } : { projectId }) };
  const reading = read(
    session,
    { turn, watching: false, byHand: typed.id === undefined },
    (metadata) => turn.chat.sendMessage({ id: newId(), role: "user", parts }, { metadata, body }),
    { messageId: replaces?.runId, trigger: regenerate ? "regenerate-message" : undefined },
  );
  void session.reading?.accepted.then((taken) => {
    if (!taken) return;
    update(session, { first: false });
    removeOutgoing(session, outgoing.id);
    // The server now has a title for a new chat, has superseded a run that was blocked, and has decided on files.
    if (before.length === 0 || status === "blocked" || parts.some(({ type }) => type === "file")) void load(session);
  });

  if (!(await reading)) {
    // Stop reads the transcript when it is done, which tells whether the message got there.
    const { stopping } = session;
    if (stopping) await stopping;
    if (isInOutbox(session, outgoing.id)) {
      giveBackFollowUps(session);
      returnToSender(session, outgoing);
      // The server may remember a Stop for this id, so the next try takes another.
      if (stopping) forgetReturned(session);
      if (lastTurn(session) === turn) update(session, { turns: before, branches });
      const { error } = turn.chat;
      // The wait may be weeks, so the person should know that they need not copy it.
      const kept = hasStatus(error, 402) && hasContent(typed) ? " Your text is kept." : "";
      if (error) report(session, `Not sent. ${error.message}${kept}`);
    }
  }
  await afterStream(session);
}

const textParts = (text: string): ChatMessage["parts"] => (text.trim() ? [{ type: "text", text }] : []);

export function sendDraft(session: Session, draft: Draft & { id?: string }): Promise<void> {
  const files = draft.files.map((file) => toFilePart(file));
  return beginRun(session, { parts: [...files, ...textParts(draft.text)], typed: draft });
}

/** A message that a button sends. What the person is typing stays as it is. */
export const sendText = (session: Session, text: string): Promise<void> =>
  beginRun(session, { parts: textParts(text) });

export const continueRun = (session: Session): Promise<void> => sendText(session, "Continue.");

export const regenerate = (session: Session, turn: Turn): Promise<void> =>
  beginRun(session, { parts: turn.chat.messages[0]?.parts ?? [], replaces: turn, regenerate: true });

export function editMessage(session: Session, turn: Turn, text: string): Promise<void> {
  const files = turn.chat.messages[0]?.parts.filter((part) => part.type === "file") ?? [];
  setEdit(session, turn.runId);
  const typed = { text, files: [], edits: turn.runId };
  return beginRun(session, { parts: [...files, ...textParts(text)], replaces: turn, typed });
}

/** The turn is left as it is: what the server makes of the answer comes back in the stream. Says whether it was taken. */
export async function answerHook(session: Session, turn: Turn, call: ReceiptCall, answer: Answer): Promise<boolean> {
  const body = { runId: turn.runId, callId: call.id, answer };
  // A sub-agent asks while others work. The stream that is open already tells how it goes on.
  if (receiptOf(turn)?.status === "running") {
    try {
      await answerUnwatched({ chatId: session.id, ...body }, answer);
      return true;
    } catch (error) {
      report(session, error);
      return false;
    }
  }
  if (session.state.get().status !== "blocked") return false;
  const accepted = await read(session, { turn, watching: false, byHand: true }, (metadata) =>
    turn.chat.sendMessage(undefined, { metadata, body }),
  );
  if (!accepted && turn.chat.error && !session.stopping) report(session, turn.chat.error);
  await afterStream(session);
  return accepted;
}

const isWanted = (session: Session): boolean => session.inView || followUpsOf(session).length > 0;

function refreshSoon(session: Session): void {
  clearTimeout(session.retry);
  session.retry = setTimeout(() => isWanted(session) && refresh(session), RETRY_MS);
}

async function watch(session: Session, turn: Turn): Promise<void> {
  await read(session, { turn, watching: true, byHand: false }, (metadata) => turn.chat.resumeStream({ metadata }));
  if (receiptOf(turn)?.status !== "running") return afterStream(session);
  // The stream broke, or there was none. Watching again at once could go round for ever.
  if (await load(session)) refreshSoon(session);
}

/** Follow-ups are sent one by one while answers are finished. After any other ending the user decides. */
export function advanceFollowUps(session: Session, { whateverTheEnding = false } = {}): void {
  const { status, stopping } = session.state.get();
  const [next] = followUpsOf(session);
  if (status !== "idle" || stopping || !next) return;
  const receipt = receiptOf(lastTurn(session));
  // A completed run has a reason only if it reached a limit.
  if (whateverTheEnding || (receipt?.status === "completed" && !receipt.reason)) void sendDraft(session, next);
  else giveBackFollowUps(session);
}

/** A deleted chat has no turn left to show an editor in. */
function moveEditsToBox(session: Session): void {
  const texts = Object.values(session.edits.get());
  if (texts.length === 0) return;
  giveBack(
    session,
    texts.map((text) => ({ text, files: [] })),
  );
  session.edits.set({});
}

async function afterStream(session: Session): Promise<void> {
  advanceFollowUps(session);
  await refresh(session);
}

async function load(session: Session): Promise<boolean> {
  try {
    const before = session.state.get();
    await loadEnd(session);
    confirmArrivals(session);
    if (session.state.get().deleted) moveEditsToBox(session);
    if (before.loaded && before.status !== session.state.get().status) announceChatsChanged();
    advanceFollowUps(session);
    return true;
  } catch (error) {
    if (hasStatus(error, 400) || hasStatus(error, 403)) {
      update(session, { problem: messageOf(error), sendWhenReady: false });
    } else {
      update(session, { outOfTouch: messageOf(error) });
      refreshSoon(session);
    }
    return false;
  }
}

/** Catches up with the server, and watches a run that is running elsewhere. It keeps trying while that fails. */
export async function refresh(session: Session): Promise<void> {
  clearTimeout(session.retry);
  if (!(await load(session))) return;
  const turn = lastTurn(session);
  if (turn && !session.reading && receiptOf(turn)?.status === "running" && isWanted(session)) void watch(session, turn);
}
