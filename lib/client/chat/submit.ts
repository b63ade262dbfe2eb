// What becomes of the text in the box: a new run, a steer, a follow-up or a compaction.
import { messageOf } from "../../protocol/errors.ts";
import { api, hasStatus } from "../api.ts";
import { type Draft, EMPTY_DRAFT, hasContent, type Outgoing } from "../drafts.ts";
import { newId } from "../ids.ts";
import { patch } from "../store.ts";
import { toast } from "../toast.ts";
import { deferred } from "./deferred.ts";
import {
  COMPACT_COMMAND,
  giveBack,
  giveBackFollowUps,
  putOutgoing,
  removeOutgoing,
  returnToSender,
  startSending,
} from "./outbox.ts";
import { advanceFollowUps, refresh, sendDraft } from "./runs.ts";
import { chatApi, lastTurn, report, type Session, type SessionState, update } from "./session.ts";

function enqueue(session: Session, { id = newId(), text, files }: Draft & { id?: string }): void {
  putOutgoing(session, { id, text, files, state: "queued" });
  advanceFollowUps(session);
}

/** Moves a waiting message into the box. If it cannot join what is there, the two change places. */
export function editOutgoing(session: Session, outgoing: Outgoing): void {
  const typed = session.draft.get();
  if (![outgoing, typed].some(({ text }) => COMPACT_COMMAND.test(text))) {
    giveBack(session, [outgoing]);
    return;
  }
  session.draft.set(EMPTY_DRAFT);
  giveBack(session, [typed, outgoing]);
}

async function steer(session: Session, draft: Draft): Promise<void> {
  const outgoing = startSending(session, { ...draft, steers: lastTurn(session)?.runId });
  try {
    if ((await session.reading?.accepted) === false) return giveBack(session, [outgoing]);
    await api(chatApi(session, "/steer"), { body: { runId: outgoing.steers, text: draft.text } });
    removeOutgoing(session, outgoing.id);
  } catch (error) {
    // The run ended first, so this is the next message.
    if (hasStatus(error, 409)) return enqueue(session, outgoing);
    returnToSender(session, outgoing);
    report(session, `Not sent. ${messageOf(error)}`);
    await refresh(session);
  }
}

/** `command` is what was typed to ask for it. If that holds instructions, it comes back when the compaction fails. */
export async function compact(session: Session, command = ""): Promise<void> {
  const instructions = COMPACT_COMMAND.exec(command)?.[1]?.trim() || undefined;
  const outgoing = startSending(session, { text: instructions ? command : "", files: [] });
  if (session.state.get().status !== "idle") {
    giveBack(session, [outgoing]);
    return report(session, "A chat can be compacted once its answer has ended. Wait for it, or stop it.");
  }
  const compaction = new AbortController();
  session.compaction = compaction;
  update(session, { problem: undefined });
  try {
    await api(chatApi(session, "/compact"), { body: { instructions }, signal: compaction.signal });
    removeOutgoing(session, outgoing.id);
    toast("Older turns are summarised for the model. Nothing was deleted.");
  } catch (error) {
    giveBack(session, [outgoing]);
    giveBackFollowUps(session);
    if (compaction.signal.aborted) toast("Compaction stopped.");
    else report(session, hasStatus(error, 404) ? "There is nothing to compact yet." : error);
  }
  session.compaction = undefined;
  update(session);
  advanceFollowUps(session, { whateverTheEnding: true });
  await refresh(session);
}

/** A file that was refused ends the wait too: the person is told at once. */
const isReady = ({ uploads, stopping, loaded, outOfTouch }: SessionState): boolean =>
  (uploads.length === 0 || uploads.some(({ problem }) => problem)) && !stopping && (loaded || outOfTouch !== undefined);

/** The text stays in the box meanwhile. Says whether the person still wants it sent. */
async function waitUntilReady(session: Session): Promise<boolean> {
  const [settled, settle] = deferred<boolean>();
  update(session, { sendWhenReady: true });
  const unsubscribe = session.state.subscribe(() => {
    const state = session.state.get();
    if (!state.sendWhenReady || isReady(state)) settle(state.sendWhenReady);
  });
  const wanted = await settled;
  unsubscribe();
  update(session, { sendWhenReady: false });
  return wanted;
}

/** During a run the message steers it, unless it is to wait for `later`, or has files, which a steer cannot carry. */
export async function submit(session: Session, { later = false } = {}): Promise<void> {
  if (session.state.get().sendWhenReady) return;
  if (!hasContent(session.draft.get()) && session.state.get().uploads.length === 0) return;
  if (!isReady(session.state.get()) && !(await waitUntilReady(session))) return;

  const draft = session.draft.get();
  const { status, uploads } = session.state.get();
  if (COMPACT_COMMAND.test(draft.text)) {
    patch(session.draft, { text: "" });
    return compact(session, draft.text);
  }
  const refused = uploads.filter(({ problem }) => problem).length;
  if (refused > 0) {
    const which = refused === 1 ? "A file was not attached. Remove it" : "Some files were not attached. Remove them";
    return report(session, `Not sent. ${which} below to send the rest.`);
  }
  if (!hasContent(draft)) return;
  session.draft.set(EMPTY_DRAFT);
  if (status === "idle" || (status === "blocked" && !later)) await sendDraft(session, draft);
  else if (status === "running" && !later && draft.files.length === 0) await steer(session, draft);
  else enqueue(session, draft);
}
