// What has left the message box stays in the outbox until the server has it, or it is back where it was typed.
import { type Draft, hasContent, joinDrafts, type Outgoing } from "../drafts.ts";
import { newId } from "../ids.ts";
import { patch } from "../store.ts";
import { type Session, update } from "./session.ts";
import { receiptOf, steersOf } from "./turn.ts";

export const COMPACT_COMMAND = /^\s*\/compact(?:\s+(.*))?$/s;

const outboxOf = (session: Session): Outgoing[] => session.state.get().outbox;

export const followUpsOf = (session: Session): Outgoing[] =>
  outboxOf(session).filter(({ state }) => state === "queued");

export const isInOutbox = (session: Session, id: string): boolean => outboxOf(session).some((other) => other.id === id);

export function removeOutgoing(session: Session, id: string): void {
  update(session, { outbox: outboxOf(session).filter((other) => other.id !== id) });
}

export function putOutgoing(session: Session, outgoing: Outgoing): void {
  update(session, { outbox: [...outboxOf(session).filter(({ id }) => id !== outgoing.id), outgoing] });
}

/**
 * Notes that something is on its way. Text that came back and is sent again as it was keeps its id, so that a server
 * which did get it the first time refuses the copy.
 */
export function startSending(session: Session, content: Omit<Outgoing, "id" | "state"> & { id?: string }): Outgoing {
  const contentOf = ({ text, files, edits, steers }: typeof content) => JSON.stringify([text, files, edits, steers]);
  const earlier = outboxOf(session).find(
    (other) => other.state === "returned" && hasContent(other) && contentOf(other) === contentOf(content),
  );
  const outgoing: Outgoing = { ...content, id: content.id ?? earlier?.id ?? newId(), state: "sending" };
  forgetReturned(session);
  putOutgoing(session, outgoing);
  return outgoing;
}

/** Opens, changes or, without `text`, closes the editor of a run's message. */
export function setEdit(session: Session, runId: string, text?: string): void {
  const { [runId]: _, ...others } = session.edits.get();
  session.edits.set(text === undefined ? others : { ...others, [runId]: text });
}

/** Puts a draft into the box, ahead of what is there. A command would swallow other text, so the two never join. */
function joinBox(session: Session, draft: Draft): boolean {
  const both = [draft, session.draft.get()].filter(hasContent);
  if (both.length > 1 && both.some(({ text }) => COMPACT_COMMAND.test(text))) return false;
  if (hasContent(draft)) session.draft.set(joinDrafts(both));
  return true;
}

/** Puts what was not sent back into the box. What cannot go there is held above it. */
export function giveBack(session: Session, drafts: (Draft & { id?: string })[]): void {
  const held: Outgoing[] = [];
  for (const { id = newId(), text, files } of drafts.toReversed()) {
    if (joinBox(session, { text, files })) removeOutgoing(session, id);
    else held.unshift({ id, text, files, state: "held" });
  }
  for (const outgoing of held) putOutgoing(session, outgoing);
}

export const giveBackFollowUps = (session: Session): void => giveBack(session, followUpsOf(session));

/** Something was sent and the server has not said that it has it. It goes back to where it was typed. */
export function returnToSender(session: Session, outgoing: Outgoing): void {
  if (outgoing.edits) setEdit(session, outgoing.edits, outgoing.text);
  const isBack = outgoing.edits || joinBox(session, outgoing);
  putOutgoing(session, { ...outgoing, state: isBack ? "returned" : "held" });
}

export function forgetReturned(session: Session): void {
  update(session, { outbox: outboxOf(session).filter(({ state }) => state !== "returned") });
}

function hasArrived(session: Session, { id, text, steers }: Outgoing): boolean {
  const turn = session.state.get().turns.find(({ runId }) => runId === (steers ?? id));
  return steers ? turn !== undefined && steersOf(turn).includes(text) : receiptOf(turn) !== undefined;
}

/** Removes a returned text from where it went, unless the person has changed it since. */
function takeOutOfBox(session: Session, { text, files, edits }: Outgoing): void {
  const box = session.draft.get();
  if (edits) {
    if (session.edits.get()[edits] === text) setEdit(session, edits);
  } else if (!text || box.text === text || box.text.startsWith(`${text}\n\n`)) {
    patch(session.draft, {
      text: text ? box.text.slice(text.length + 2) : box.text,
      files: box.files.filter((file) => !files.some(({ id }) => id === file.id)),
    });
  }
}

/** After the transcript was read: what is in it was sent after all, and only the reply was lost. */
export function confirmArrivals(session: Session): void {
  for (const outgoing of outboxOf(session).filter((outgoing) => hasArrived(session, outgoing))) {
    if (outgoing.state === "returned") takeOutOfBox(session, outgoing);
    if (outgoing.state !== "sending") update(session, { problem: undefined });
    removeOutgoing(session, outgoing.id);
  }
}
