import { Chat } from "@ai-sdk/react";
import type { Activity, ChatChunk, ChatMessage, Progress } from "../../protocol/messages.ts";
import type { Receipt } from "../../protocol/receipt.ts";
import { newId } from "../ids.ts";
import { createStore, patch, type Store } from "../store.ts";
import { transport } from "./transport.ts";

/** What a stream tells of a run and no message holds. All but the activity are by call id. */
export type Live = {
  activity?: Activity;
  /** The JSON so far of each call that is being written. */
  inputs: Record<string, string>;
  outputs: Record<string, string>;
  progress: Record<string, Progress>;
  /** The chunks of each sub-agent. A list grows in place, since copying it for every token would be slow. */
  subAgents: Record<string, ChatChunk[]>;
};

/**
 * A user's message and the answer to it. Each turn is a `Chat` of its own, so a token touches nothing of the other
 * turns, however many there are.
 */
export type Turn = { runId: string; chat: Chat<ChatMessage>; live: Store<Live> };

const NOTHING_LIVE: Live = { inputs: {}, outputs: {}, progress: {}, subAgents: {} };
const LONGEST_LIVE_OUTPUT = 20_000;

export function createTurn(chatId: string, runId: string, messages: ChatMessage[] = []): Turn {
  return {
    runId,
    chat: new Chat({ id: chatId, messages, transport, generateId: newId }),
    live: createStore(NOTHING_LIVE),
  };
}

export const receiptOf = (turn: Turn | undefined): Receipt | undefined => turn?.chat.lastMessage?.metadata;

export const textOf = (message: Pick<ChatMessage, "parts">): string =>
  message.parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");

/** Those that the model has read, and those that wait for its next step. */
export function steersOf(turn: Turn): string[] {
  const read = turn.chat.lastMessage?.parts.filter((part) => part.type === "steering-message") ?? [];
  return [...read.map(textOf), ...(receiptOf(turn)?.steers ?? []).map(({ text }) => text)];
}

export const forgetLive = (turn: Turn): void => turn.live.set(NOTHING_LIVE);

export function noteLive({ live }: Turn, chunk: ChatChunk): void {
  if (chunk.type === "data-activity") patch(live, { activity: chunk.data });
  else if (live.get().activity) patch(live, { activity: undefined });
  noteOfCalls(live, chunk);
}

function noteOfCalls(live: Store<Live>, chunk: ChatChunk): void {
  const { inputs, outputs, progress, subAgents } = live.get();
  if (chunk.type === "data-subagent") {
    const { callId } = chunk.data;
    const news = chunk.data.chunks as ChatChunk[];
    const chunks = (news[0]?.type !== "start" && subAgents[callId]) || [];
    chunks.push(...news);
    patch(live, { subAgents: { ...subAgents, [callId]: chunks } });
    for (const inner of news) noteOfCalls(live, inner);
  }
  if (chunk.type === "tool-input-start" || chunk.type === "tool-input-delta") {
    const json = "inputTextDelta" in chunk ? (inputs[chunk.toolCallId] ?? "") + chunk.inputTextDelta : "";
    patch(live, { inputs: { ...inputs, [chunk.toolCallId]: json } });
  }
  if (chunk.type === "data-progress") patch(live, { progress: { ...progress, [chunk.data.callId]: chunk.data } });
  if (chunk.type === "data-output") {
    const { callId, text } = chunk.data;
    patch(live, { outputs: { ...outputs, [callId]: ((outputs[callId] ?? "") + text).slice(-LONGEST_LIVE_OUTPUT) } });
  }
}

/** `known` turns are kept and brought up to date, so that their views keep their state. */
export function toTurns(chatId: string, messages: ChatMessage[], known: Turn[]): Turn[] {
  const byRun = new Map(known.map((turn) => [turn.runId, turn]));
  return messages.flatMap((answer, at) => {
    if (answer.role !== "assistant") return [];
    const question = messages[at - 1];
    const pair = question?.role === "user" ? [question, answer] : [answer];
    const turn = byRun.get(answer.id);
    if (!turn) return [createTurn(chatId, answer.id, pair)];
    if (JSON.stringify(turn.chat.messages) !== JSON.stringify(pair)) turn.chat.messages = pair;
    return [turn];
  });
}
