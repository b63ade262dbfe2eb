// Keeps what a session has not got to the server in the browser's storage, and brings it back from there.
import { announceLeftBehind, saveUnsent, takeUnsent, type Unsent } from "../drafts.ts";
import { patch } from "../store.ts";
import { giveBack, putOutgoing, returnToSender } from "./outbox.ts";
import { type Session, update } from "./session.ts";
import { stopRun } from "./stop.ts";

function unsentOf(session: Session): Unsent {
  const { outbox, stopOwed, first, projectId } = session.state.get();
  return { ...session.draft.get(), outbox, edits: session.edits.get(), stop: stopOwed, first, projectId };
}

/** Nothing that a closed tab left is sent unasked, except a Stop. */
function restore(session: Session, { text, files, outbox = [], edits = {}, stop, first, projectId }: Unsent): void {
  if (first) update(session, { first, projectId });
  const typed = session.draft.get();
  if (typed.text || typed.files.length > 0) giveBack(session, [{ text, files }]);
  else session.draft.set({ text, files });
  patch(session.edits, edits);
  for (const outgoing of outbox.toReversed()) {
    if (outgoing.state === "queued") giveBack(session, [outgoing]);
    else if (outgoing.state === "sending") returnToSender(session, outgoing);
    else putOutgoing(session, outgoing);
  }
  // After the render in which the session is made.
  if (stop) queueMicrotask(() => stopRun(session, stop));
}

/** Takes over what closed tabs left under `name`. Says whether there was anything. */
export function adoptUnsent(session: Session, { name = session.id, own = false } = {}): boolean {
  const records = takeUnsent(name, { own });
  for (const unsent of records) restore(session, unsent);
  return records.length > 0;
}

export function keepUnsent(session: Session): void {
  let saved = JSON.stringify(unsentOf(session));
  function save(): void {
    const unsent = unsentOf(session);
    const json = JSON.stringify(unsent);
    // Otherwise any change of state would bring back what signing out has erased.
    if (json === saved) return;
    saved = json;
    saveUnsent(session.id, unsent);
    if (!session.inView) queueMicrotask(announceLeftBehind);
  }
  for (const store of [session.draft, session.edits, session.state]) store.subscribe(save);
}
