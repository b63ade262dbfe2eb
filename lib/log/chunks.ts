// A run as the AI SDK's stream of UI chunks, from any reader's cursor in it.
import type { ChatChunk } from "../protocol/messages.ts";
import { withMetadata } from "./call-metadata.ts";
import { asText, failureText } from "./call-result.ts";
import type { EventOf, PartKind, RunEvent } from "./events.ts";
import { toReceipt } from "./receipt.ts";
import { type Call, callOf, callOfInputDraft, type Draft, draftText, pendingSteers, type Run } from "./run.ts";
import { sourceParts } from "./sources.ts";
import { steeringMessage } from "./transcript.ts";

/** What a reader has been sent: how many events and steers, and how much of each draft. */
export type Cursor = {
  events: number;
  steers: number;
  drafts: Map<string, number>;
  /** The latest part that it has been sent as text. */
  textPart?: string;
  /** How many events the run had at the last receipt. Absent until the stream has been opened. */
  receiptAt?: number;
  /** For the sub-agents that it has met at work, by call id. */
  children?: Map<string, Cursor>;
  /** The last batch was full, and more is there already. */
  isBehind?: boolean;
  /** It has been sent the chunk that closes the stream. */
  isClosed?: boolean;
};

/** A reader who is far behind gets about this many characters at a time, so that a stalled one holds no more. */
const BATCH_LENGTH = 32_000;

export const cursorAtStart = (): Cursor => ({ events: 0, steers: 0, drafts: new Map() });

export function cursorAtEnd(run: Run): Cursor {
  return {
    events: run.events.length,
    steers: run.steers.length - pendingSteers(run).length,
    drafts: new Map([...run.drafts].map(([id, draft]) => [id, draft.length])),
    textPart: [...run.drafts].find(([, draft]) => draft.kind === "text")?.[0],
  };
}

/** The next chunks after `cursor`, which is moved past them. Once the run is not running, they come to a close. */
export function chunksSince(run: Run, cursor: Cursor): ChatChunk[] {
  const chunks: ChatChunk[] = [];
  if (cursor.receiptAt === undefined)
    chunks.push({ type: "start", messageId: run.id, messageMetadata: toReceipt(run) });
  cursor.receiptAt ??= run.events.length;
  cursor.isBehind = true;
  let room = BATCH_LENGTH;

  /** Sends what there is room for of a text with this length. False if some is left. */
  function sendText(id: string, kind: Draft["kind"], length: number, from: (start: number) => string): boolean {
    const sent = cursor.drafts.get(id) ?? 0;
    if (sent >= length) return true;
    let text = from(sent);
    if (sent + text.length < length) text = text.replace(/[\ud800-\udbff]$/, "");
    if (!text) return false;
    if (kind === "output") chunks.push({ type: "data-output", data: { callId: id, text }, transient: true });
    else if (kind === "input")
      chunks.push({ type: "tool-input-delta", toolCallId: callOfInputDraft(id), inputTextDelta: text });
    else chunks.push(...textChunks(id, kind, sent, text));
    if (kind === "text") cursor.textPart = id;
    cursor.drafts.set(id, sent + text.length);
    room -= text.length;
    return sent + text.length === length;
  }

  for (; cursor.events < run.events.length; cursor.events++) {
    const event = run.events[cursor.events] as RunEvent;
    if (room <= 0) return chunks;
    if (event.type === "part.written") {
      const { id, kind, text } = event;
      if (kind === "reasoning" && cursor.textPart === id) {
        // It went out as text, and is all that its step has written. The reader takes it back, and gets it anew.
        chunks.push({ type: "reset-step" });
        cursor.drafts.delete(id);
        cursor.textPart = undefined;
      }
      if (!sendText(id, kind, text.length, (start) => text.slice(start, start + room))) return chunks;
    } else if (event.type === "call.requested") room -= asText(event.input).length;
    else if (event.type === "call.ended") room -= asText(event.output).length;
    chunks.push(...eventChunks(run, event, cursor), ...sourceParts(run, event));
  }
  for (const [id, draft] of run.drafts) {
    if (!sendText(id, draft.kind, draft.length, (start) => draftText(draft, start, Math.max(0, room)))) return chunks;
  }
  for (const { child } of run.calls) {
    if (!child || (child.end && !cursor.children?.has(child.id))) continue;
    cursor.children ??= new Map();
    const place = cursor.children.get(child.id) ?? cursorAtStart();
    cursor.children.set(child.id, place);
    if (place.isClosed && !place.isBehind && place.events === child.events.length) continue;
    const news = chunksSince(child, place);
    if (news.length > 0)
      chunks.push({ type: "data-subagent", data: { callId: child.id, chunks: news }, transient: true });
    if (place.isBehind) return chunks;
  }
  cursor.isBehind = false;
  cursor.isClosed = run.status !== "running";
  if (cursor.isClosed) chunks.push(...closingChunks(run));
  else if (cursor.receiptAt < cursor.events) chunks.push({ type: "message-metadata", messageMetadata: toReceipt(run) });
  cursor.receiptAt = cursor.events;
  return chunks;
}

function textChunks(id: string, kind: PartKind, sent: number, delta: string): ChatChunk[] {
  const more: ChatChunk = { type: kind === "text" ? "text-delta" : "reasoning-delta", id, delta };
  return sent === 0 ? [{ type: `${kind}-start`, id }, more] : [more];
}

function steerChunks(run: Run, cursor: Cursor, count: number): ChatChunk[] {
  const steers = run.steers.slice(cursor.steers, count);
  cursor.steers = count;
  return steers.map(steeringMessage);
}

function inputChunk({ id, tool, input }: EventOf<"call.requested">): ChatChunk {
  return { type: "tool-input-available", toolCallId: id, toolName: tool, input, dynamic: true };
}

const questionChunk = (call: Call): ChatChunk => ({ ...inputChunk(call.request), ...withMetadata(call) });

function resultChunk(run: Run, end: EventOf<"call.ended">): ChatChunk {
  if (end.outcome === "denied") return { type: "tool-output-denied", toolCallId: end.id };
  const call = { toolCallId: end.id, dynamic: true, ...withMetadata(callOf(run, end.id)) };
  return end.outcome === "done"
    ? { type: "tool-output-available", ...call, output: end.output }
    : { type: "tool-output-error", ...call, errorText: failureText(end, callOf(run, end.id).request) };
}

function eventChunks(run: Run, event: RunEvent, cursor: Cursor): ChatChunk[] {
  switch (event.type) {
    case "step.started":
      return [...steerChunks(run, cursor, event.steers), { type: "start-step" }];
    case "part.written":
      return event.text ? [{ type: `${event.kind}-end`, id: event.id }] : [];
    case "step.ended":
      return [{ type: "finish-step" }];
    case "call.drafted":
      return [{ type: "tool-input-start", toolCallId: event.id, toolName: event.tool, dynamic: true }];
    case "call.requested":
      return [inputChunk(event)];
    // A client marks an answered question as the call's output. Sending the input again takes that back.
    case "hook.requested":
      if (event.hook.kind === "question") return [questionChunk(callOf(run, event.id))];
      return [{ type: "tool-approval-request", approvalId: event.id, toolCallId: event.id }];
    case "hook.answered": {
      const { id, answer } = event;
      if (!("approved" in answer)) return [questionChunk(callOf(run, id))];
      return [{ type: "tool-approval-response", approvalId: id, approved: answer.approved, reason: answer.reason }];
    }
    case "call.ended":
      return [resultChunk(run, event)];
    // To a client that knows nothing of sub-agents, their hooks are those of their call.
    case "child.event": {
      const { type } = event.event;
      if (type !== "run.blocked" && type !== "run.resumed") return [];
      const { request, hook } = callOf(run, event.id);
      return type === "run.blocked" && hook?.kind === "approval"
        ? [{ type: "tool-approval-request", approvalId: event.id, toolCallId: event.id }]
        : [inputChunk(request)];
    }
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
