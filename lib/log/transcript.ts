// A run as the messages that a reader sees. `chunks.ts` tells the same story piece by piece.

import type { DynamicToolUIPart } from "ai";
import { toFilePart } from "../protocol/files.ts";
import type { ChatMessage } from "../protocol/messages.ts";
import type { Receipt } from "../protocol/receipt.ts";
import { withMetadata } from "./call-metadata.ts";
import { failureText } from "./call-result.ts";
import { draftedInput } from "./drafted-calls.ts";
import type { PartKind, UserPart } from "./events.ts";
import { toReceipt } from "./receipt.ts";
import { type Call, callOf, draftText, type Run, type Steer } from "./run.ts";
import { sourceParts } from "./sources.ts";

type Part = ChatMessage["parts"][number];

export const steeringMessage = ({ id, text }: Steer): Extract<Part, { type: "steering-message" }> => ({
  type: "steering-message",
  id,
  parts: [{ type: "text", text }],
});

function userPart(part: UserPart): Part {
  if (part.type === "text") return { type: "text", text: part.text };
  return toFilePart(part.file, part.abridged);
}

function writtenPart(id: string, kind: PartKind, text: string, state: "streaming" | "done"): Part {
  return kind === "text" ? { type: "text", text, state } : { type: "reasoning", id, text, state };
}

function callPart(call: Call): DynamicToolUIPart {
  const { request, hook, lastHook, approval, end } = call;
  const { id } = request;
  const base = {
    type: "dynamic-tool",
    toolName: request.tool,
    toolCallId: id,
    input: request.input,
    ...withMetadata(call),
  } as const;
  const reason = approval?.reason === undefined ? {} : { reason: approval.reason };
  const approved = approval && { approval: { id, approved: true, ...reason } as const };
  if (end?.outcome === "denied")
    return { ...base, state: "output-denied", approval: { id, approved: false, ...reason } };
  if (end) {
    const ended = { ...base, ...approved };
    return end.outcome === "done"
      ? { ...ended, state: "output-available", output: end.output }
      : { ...ended, state: "output-error", errorText: failureText(end, request) };
  }
  if (hook?.kind === "approval") return { ...base, state: "approval-requested", approval: { id } };
  if (approved && lastHook?.kind === "approval") return { ...base, ...approved, state: "approval-responded" };
  return { ...base, state: "input-available" };
}

function draftedPart(run: Run, id: string): DynamicToolUIPart {
  const toolName = run.draftedCalls.get(id);
  if (toolName === undefined) return callPart(callOf(run, id));
  return {
    type: "dynamic-tool",
    toolName,
    toolCallId: id,
    state: "input-streaming",
    input: draftedInput(run, id).input,
  };
}

export function toAnswer(run: Run): ChatMessage & { metadata: Receipt } {
  const parts: Part[] = [];
  const drafted = new Set<string>();
  let steersShown = 0;
  const showSteers = (count: number): void => {
    parts.push(...run.steers.slice(steersShown, count).map(steeringMessage));
    steersShown = count;
  };
  for (const event of run.events) {
    if (event.type === "step.started") {
      showSteers(event.steers);
      parts.push({ type: "step-start" });
    } else if (event.type === "part.written") {
      if (event.text) parts.push(writtenPart(event.id, event.kind, event.text, "done"));
    } else if (event.type === "call.drafted") {
      drafted.add(event.id);
      parts.push(draftedPart(run, event.id));
    } else if (event.type === "call.requested" && !drafted.has(event.id)) parts.push(callPart(callOf(run, event.id)));
    else if (event.type === "history.compacted")
      parts.push({ type: "data-compaction", data: { summary: event.summary } });
    else if (event.type === "run.ended") showSteers(run.steers.length);
    parts.push(...sourceParts(run, event));
  }
  for (const [id, draft] of run.drafts) {
    if (draft.kind === "text" || draft.kind === "reasoning")
      parts.push(writtenPart(id, draft.kind, draftText(draft), "streaming"));
  }
  return { id: run.id, role: "assistant", metadata: toReceipt(run), parts };
}

/** The user's message, and the answer to it. */
export function toMessages(run: Run): [ChatMessage, ChatMessage] {
  return [{ id: run.message.id, role: "user", parts: run.message.parts.map(userPart) }, toAnswer(run)];
}
