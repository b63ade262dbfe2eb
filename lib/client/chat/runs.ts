// Beginning, continuing and watching runs, and what follows when a stream ends.
import type { DynamicToolUIPart, FileUIPart } from "ai";
import { messageOf } from "../../protocol/errors.ts";
import { fileUrl } from "../../protocol/files.ts";
import type { ChatMessage } from "../../protocol/messages.ts";
import type { Answer, ReceiptCall } from "../../protocol/receipt.ts";
import { hasStatus } from "../api.ts";
import type { Draft } from "../drafts.ts";
import { newId } from "../ids.ts";
import { announceChatsChanged } from "../tab-chats.ts";
import { read } from "./reading.ts";
import { giveBack, lastTurn, report, type Session, takeFollowUps, update } from "./session.ts";
import { loadEnd } from "./transcript.ts";
import { createTurn, receiptOf, type Turn } from "./turn.ts";

const RETRY_MS = 2000;

type Prompt = { parts: ChatMessage["parts"]; replaces?: Turn; regenerate?: boolean; draft?: Draft };

/** Shows the new turn at once. If the server never takes it, all is as before, and `draft` is back in the box. */
async function beginRun(session: Session, { parts, replaces, regenerate, draft }: Prompt): Promise<void> {
  const { turns: before, branches, status } = session.state.get();
  if (status === "running" || status === "compacting") return giveBack(session, draft ? [draft] : []);
  // The id is ours, so that Stop can name the run before the server has heard of it.
  const turn = createTurn(session.id, newId());
  const message: ChatMessage = { id: newId(), role: "user", parts };
  const siblings = replaces && [...(branches[replaces.runId] ?? [replaces.runId]), turn.runId];
  update(session, {
    turns: [...(replaces ? before.slice(0, before.indexOf(replaces)) : before), turn],
    branches: siblings ? { ...branches, [turn.runId]: siblings } : branches,
  });

  const send = {
    message,
    messageId: replaces?.runId,
    trigger: regenerate ? ("regenerate-message" as const) : undefined,
  };
  const reading = read(session, turn, send, (metadata) =>
    turn.chat.sendMessage(message, { metadata, body: { runId: turn.runId } }),
  );
  // The server now has a title for a new chat, and has superseded a run that was blocked.
  if (before.length === 0 || status === "blocked")
    void session.reading?.accepted.then((taken) => taken && load(session));

  if (!(await reading) && !(await session.stopping)) {
    update(session, { turns: before, branches });
    giveBack(session, [...(draft ? [draft] : []), ...takeFollowUps(session)]);
    if (turn.chat.error) report(session, `Not sent. ${turn.chat.error.message}`);
  }
  await afterStream(session);
}

export function sendDraft(session: Session, draft: Draft): Promise<void> {
  const files = draft.files.map(
    ({ id, name, mediaType }): FileUIPart => ({ type: "file", url: fileUrl(id), filename: name, mediaType }),
  );
  return beginRun(session, { parts: [...files, { type: "text", text: draft.text }], draft });
}

export const continueRun = (session: Session): Promise<void> =>
  beginRun(session, { parts: [{ type: "text", text: "Continue." }] });

export const regenerate = (session: Session, turn: Turn): Promise<void> =>
  beginRun(session, { parts: turn.chat.messages[0]?.parts ?? [], replaces: turn, regenerate: true });

export function editMessage(session: Session, turn: Turn, text: string): Promise<void> {
  const files = turn.chat.messages[0]?.parts.filter((part) => part.type === "file") ?? [];
  return beginRun(session, { parts: [...files, { type: "text", text }], replaces: turn, draft: { text, files: [] } });
}

/** As the SDK's `addToolApprovalResponse` and `addToolOutput` mark a part. The server reads only the answer. */
function answeredPart({ id, tool }: ReceiptCall, answer: Answer): DynamicToolUIPart {
  const part = { type: "dynamic-tool", toolName: tool, toolCallId: id, input: {} } as const;
  if ("output" in answer) return { ...part, state: "output-available", output: answer.output };
  if ("declined" in answer) return { ...part, state: "output-error", errorText: answer.reason ?? "Declined." };
  return { ...part, state: "approval-responded", approval: { id, approved: answer.approved, reason: answer.reason } };
}

/** The turn is left as it is: what the server makes of the answer comes back in the stream. */
export async function answerHook(session: Session, turn: Turn, call: ReceiptCall, answer: Answer): Promise<void> {
  if (session.state.get().status !== "blocked") return;
  const message: ChatMessage = { id: turn.runId, role: "assistant", parts: [answeredPart(call, answer)] };
  const body = "always" in answer && answer.always ? { alwaysAllow: [call.id] } : {};
  const accepted = await read(session, turn, { message, messageId: turn.runId }, (metadata) =>
    turn.chat.sendMessage(undefined, { metadata, body }),
  );
  if (!accepted && turn.chat.error && !session.stopping) report(session, turn.chat.error);
  await afterStream(session);
}

const isWanted = (session: Session): boolean => session.inView || session.state.get().followUps.length > 0;

function refreshSoon(session: Session): void {
  clearTimeout(session.retry);
  session.retry = setTimeout(() => isWanted(session) && refresh(session), RETRY_MS);
}

async function watch(session: Session, turn: Turn): Promise<void> {
  await read(session, turn, undefined, (metadata) => turn.chat.resumeStream({ metadata }));
  if (receiptOf(turn)?.status !== "running") return afterStream(session);
  // The stream broke, or there was none. Watching again at once could go round for ever.
  if (await load(session)) refreshSoon(session);
}

/** Follow-ups are sent one by one while runs complete. After any other ending the user decides. */
export function advanceFollowUps(session: Session, ending = receiptOf(lastTurn(session))?.status): void {
  const { status, followUps, stopping } = session.state.get();
  const [next, ...rest] = followUps;
  if (status !== "idle" || stopping || !next) return;
  if (ending && ending !== "completed") {
    giveBack(session, takeFollowUps(session));
  } else {
    update(session, { followUps: rest });
    void sendDraft(session, next);
  }
}

async function afterStream(session: Session): Promise<void> {
  advanceFollowUps(session);
  await refresh(session);
}

async function load(session: Session): Promise<boolean> {
  try {
    const before = session.state.get();
    await loadEnd(session);
    if (before.loaded && before.status !== session.state.get().status) announceChatsChanged();
    advanceFollowUps(session);
    return true;
  } catch (error) {
    if (hasStatus(error, 400) || hasStatus(error, 403)) {
      report(session, error);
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
