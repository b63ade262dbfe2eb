// An answer as the app shows it after a round, with its sub-agents, each beside what was witnessed of it.
import type { DynamicToolUIPart } from "ai";
import type { ChatMessage } from "../lib/protocol/messages.ts";
import type { Outcome, Receipt } from "../lib/protocol/receipt.ts";
import { markOf } from "./model.ts";
import { read } from "./people.ts";
import type { Witnessed, WitnessedChat } from "./witnessed.ts";
import type { World } from "./world.ts";

/** A child's `outcome` is that of the call that holds it. */
export type Stored = {
  run: Witnessed;
  answer: ChatMessage;
  receipt: Receipt;
  children: (Stored & { outcome?: Outcome })[];
};
export type StoredCall = { part: DynamicToolUIPart; outcome?: Outcome };

export const labelOf = ({ input }: DynamicToolUIPart): string | undefined => (input as { label?: string }).label;

export const callsOf = ({ answer, receipt }: Stored): StoredCall[] =>
  answer.parts
    .filter((part) => part.type === "dynamic-tool")
    .map((part) => ({ part, outcome: receipt.calls.find(({ id }) => id === part.toolCallId)?.outcome }));

export const allOf = (stored: Stored): Stored[] => [stored, ...stored.children.flatMap(allOf)];

/** What each stream showed inside this call. */
export const seenIn = ({ top }: Witnessed, callId: string): string[] =>
  top.sightings.flatMap(({ inCalls }) => inCalls?.get(callId) ?? []);

export async function withSubAgents(
  world: World,
  chat: WitnessedChat,
  run: Witnessed,
  answer: ChatMessage,
): Promise<Stored> {
  const stored: Stored = { run, answer, receipt: answer.metadata as Receipt, children: [] };
  for (const { part, outcome } of callsOf(stored)) {
    const { toolCallId: id, input } = part;
    if (!stored.receipt.calls.some((call) => call.id === id && call.child)) continue;
    const child = run.children.find((each) => markOf(chat, each) === (input as { task: string }).task);
    const path = `/api/chat/${chat.id}/runs/${run.top.id}/calls/${id}`;
    const its = (await read<{ messages: ChatMessage[] }>(world.replicas[0].app, chat.person, path))?.messages[1];
    if (!child || !its) {
      world.report(
        "children",
        run.id,
        `The sub-agent of ${id} ${child ? "has no transcript" : "was never asked for"}.`,
      );
      continue;
    }
    child.sightings = seenIn(run, id).map((text) => ({ text }));
    stored.children.push({ ...(await withSubAgents(world, chat, child, its)), outcome });
  }
  return stored;
}
