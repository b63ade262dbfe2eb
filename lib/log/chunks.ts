// A run as the AI SDK's stream of UI chunks, from any reader's cursor in it.
import type { ChatChunk } from "../protocol/messages.ts";
import { failureText } from "./call-result.ts";
import type { EventOf, PartKind, RunEvent } from "./events.ts";
import { toReceipt } from "./receipt.ts";
import { callOf, draftText, pendingSteers, type Run } from "./run.ts";
import { steeringMessage } from "./transcript.ts";

/** What a reader has been sent: how many events and steers, and how much of each draft. */
export type Cursor = { opened: boolean; events: number; steers: number; drafts: Map<string, number> };

export const cursorAtStart = (): Cursor => ({ opened: false, events: 0, steers: 0, drafts: new Map() });

export function cursorAtEnd(run: Run): Cursor {
  return {
    opened: false,
    events: run.events.length,
    steers: run.steers.length - pendingSteers(run).length,
    drafts: new Map([...run.drafts].map(([id, draft]) => [id, draft.length])),
  };
}

/** Everything after `cursor`, which is moved past it. Once the run is not running, the last chunk closes the stream. */
export function chunksSince(run: Run, cursor: Cursor): ChatChunk[] {
  const chunks: ChatChunk[] = [];
  if (!cursor.opened) chunks.push({ type: "start", messageId: run.id, messageMetadata: toReceipt(run) });
  const isNews = cursor.opened && cursor.events < run.events.length;
  cursor.opened = true;
  for (; cursor.events < run.events.length; cursor.events++) {
    chunks.push(...eventChunks(run, run.events[cursor.events] as RunEvent, cursor));
  }
  for (const [id, draft] of run.drafts) {
    const sent = cursor.drafts.get(id) ?? 0;
    if (sent >= draft.length) continue;
    const text = draftText(draft, sent);
    if (draft.kind === "output") chunks.push({ type: "data-output", data: { callId: id, text }, transient: true });
    else chunks.push(...textChunks(id, draft.kind, sent, text));
    cursor.drafts.set(id, draft.length);
  }
  if (run.status !== "running") chunks.push(...closingChunks(run));
  else if (isNews) chunks.push({ type: "message-metadata", messageMetadata: toReceipt(run) });
  return chunks;
}

function textChunks(id: string, kind: PartKind, sent: number, delta: string): ChatChunk[] {
  const more: ChatChunk[] = delta ? [{ type: kind === "text" ? "text-delta" : "reasoning-delta", id, delta }] : [];
  return sent === 0 ? [{ type: `${kind}-start`, id }, ...more] : more;
}

function steerChunks(run: Run, cursor: Cursor, count: number): ChatChunk[] {
  const steers = run.steers.slice(cursor.steers, count);
  cursor.steers = count;
  return steers.map(steeringMessage);
}

function inputChunk({ id, tool, input }: EventOf<"call.requested">): ChatChunk {
  return { type: "tool-input-available", toolCallId: id, toolName: tool, input, dynamic: true };
}

function resultChunk(end: EventOf<"call.ended">): ChatChunk {
  if (end.outcome === "denied") return { type: "tool-output-denied", toolCallId: end.id };
  const call = { toolCallId: end.id, dynamic: true, ...(end.files && { toolMetadata: { files: end.files } }) };
  return end.outcome === "done"
    ? { type: "tool-output-available", ...call, output: end.output }
    : { type: "tool-output-error", ...call, errorText: failureText(end) };
}

function eventChunks(run: Run, event: RunEvent, cursor: Cursor): ChatChunk[] {
  switch (event.type) {
    case "step.started":
      return [...steerChunks(run, cursor, event.steers), { type: "start-step" }];
    case "part.written": {
      const { id, kind, text } = event;
      const sent = cursor.drafts.get(id) ?? 0;
      return text ? [...textChunks(id, kind, sent, text.slice(sent)), { type: `${kind}-end`, id }] : [];
    }
    case "step.ended":
      return [{ type: "finish-step" }];
    case "call.requested":
      return [inputChunk(event)];
    // A client marks an answered question as the call's output. Sending the input again takes that back.
    case "hook.requested":
      if (event.hook.kind === "question") return [inputChunk(callOf(run, event.id).request)];
      return [{ type: "tool-approval-request", approvalId: event.id, toolCallId: event.id }];
    case "hook.answered": {
      const { id, answer } = event;
      if (!("approved" in answer)) return [inputChunk(callOf(run, id).request)];
      return [{ type: "tool-approval-response", approvalId: id, approved: answer.approved, reason: answer.reason }];
    }
    case "call.ended":
      return [resultChunk(event)];
    case "history.compacted":
      return [{ type: "data-compaction", data: { summary: event.summary } }];
    case "run.ended":
      return steerChunks(run, cursor, run.steers.length);
    default:
      return [];
  }
}

function closingChunks(run: Run): ChatChunk[] {
  const receipt = toReceipt(run);
  const metadata: ChatChunk = { type: "message-metadata", messageMetadata: receipt };
  if (receipt.status === "cancelled") return [metadata, { type: "abort", reason: receipt.reason }];
  if (receipt.status === "failed") return [metadata, { type: "error", errorText: receipt.error ?? "The run failed." }];
  const finishReason = receipt.status === "blocked" ? "tool-calls" : receipt.reason === "length" ? "length" : "stop";
  return [{ type: "finish", finishReason, messageMetadata: receipt }];
}
