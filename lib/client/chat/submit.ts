// What becomes of the text in the box: a new run, a steer, a follow-up or a compaction.
import { api, hasStatus } from "../api.ts";
import { type Draft, EMPTY_DRAFT } from "../drafts.ts";
import { newId } from "../ids.ts";
import { toast } from "../toast.ts";
import { advanceFollowUps, refresh, sendDraft } from "./runs.ts";
import { chatApi, type FollowUp, giveBack, lastTurn, report, type Session, takeFollowUps, update } from "./session.ts";

const COMPACT_COMMAND = /^\s*\/compact(?:\s+(.*))?$/s;

function enqueue(session: Session, draft: Draft): void {
  update(session, { followUps: [...session.state.get().followUps, { ...draft, id: newId() }] });
  advanceFollowUps(session);
}

export function withdraw(session: Session, followUp: FollowUp): void {
  update(session, { followUps: session.state.get().followUps.filter((other) => other !== followUp) });
}

async function steer(session: Session, draft: Draft): Promise<void> {
  const runId = lastTurn(session)?.runId;
  try {
    if ((await session.reading?.accepted) === false) return giveBack(session, [draft]);
    await api(chatApi(session, "/steer"), { body: { runId, text: draft.text } });
  } catch (error) {
    // The run ended first, so this is the next message.
    if (hasStatus(error, 409)) return enqueue(session, draft);
    giveBack(session, [draft]);
    report(session, error);
  }
}

/** Says whether older turns were summarised. */
export async function compact(session: Session, instructions?: string): Promise<boolean> {
  if (session.state.get().status !== "idle") {
    report(session, "A chat can be compacted once its answer has ended. Wait for it, or stop it.");
    return false;
  }
  const compaction = new AbortController();
  session.compaction = compaction;
  update(session, { problem: undefined });
  let done = false;
  try {
    await api(chatApi(session, "/compact"), { body: { instructions }, signal: compaction.signal });
    done = true;
    toast("Older turns are summarised for the model. Nothing was deleted.");
  } catch (error) {
    giveBack(session, takeFollowUps(session));
    if (compaction.signal.aborted) toast("Compaction stopped.");
    else report(session, hasStatus(error, 404) ? "There is nothing to compact yet." : error);
  }
  session.compaction = undefined;
  update(session);
  advanceFollowUps(session, "completed");
  await refresh(session);
  return done;
}

/** During a run the message steers it, unless it is to wait for `later`, or has files, which a steer cannot carry. */
export async function submit(session: Session, { later = false } = {}): Promise<void> {
  const draft = session.draft.get();
  if (!draft.text.trim()) return;
  const command = COMPACT_COMMAND.exec(draft.text);
  session.draft.set(command ? { ...draft, text: "" } : EMPTY_DRAFT);
  update(session, { uploads: [] });
  if (!session.state.get().loaded) await refresh(session);
  if (session.stopping) await session.stopping;

  const { status } = session.state.get();
  if (command) {
    const instructions = command[1]?.trim() || undefined;
    if (!(await compact(session, instructions)) && instructions) giveBack(session, [{ ...draft, files: [] }]);
  } else if (status === "idle" || (status === "blocked" && !later)) await sendDraft(session, draft);
  else if (status === "running" && !later && draft.files.length === 0) await steer(session, draft);
  else enqueue(session, draft);
}
