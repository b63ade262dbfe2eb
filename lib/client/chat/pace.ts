import type { ChatChunk } from "../../protocol/messages.ts";

/** Text is drawn some thirty times a second, however fast it comes. */
const PACE_MS = 33;

const isGrowth = ({ type }: ChatChunk): boolean =>
  type === "text-delta" || type === "reasoning-delta" || type === "data-output" || type === "tool-input-delta";

function join(first: ChatChunk, next: ChatChunk): ChatChunk | undefined {
  if (first.type === "data-output" && next.type === "data-output" && first.data.callId === next.data.callId) {
    return { ...next, data: { ...next.data, text: first.data.text + next.data.text } };
  }
  if (first.type === "tool-input-delta" && next.type === first.type && first.toolCallId === next.toolCallId) {
    return { ...next, inputTextDelta: first.inputTextDelta + next.inputTextDelta };
  }
  if ("delta" in first && "delta" in next && first.type === next.type && first.id === next.id) {
    return { ...next, delta: first.delta + next.delta };
  }
  return undefined;
}

/** Joins deltas that follow each other closely: the SDK copies the whole message for every chunk that it is given. */
export function pace(): TransformStream<ChatChunk, ChatChunk> {
  let held: ChatChunk | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function release(controller: TransformStreamDefaultController<ChatChunk>): void {
    if (held) controller.enqueue(held);
    held = undefined;
  }

  function tick(controller: TransformStreamDefaultController<ChatChunk>): void {
    timer = held && setTimeout(tick, PACE_MS, controller);
    try {
      release(controller);
    } catch {
      // The reader has left.
      clearTimeout(timer);
    }
  }

  return new TransformStream({
    transform(chunk, controller) {
      const joined = held && join(held, chunk);
      if (!joined) release(controller);
      held = joined ?? chunk;
      if (!isGrowth(chunk)) release(controller);
      else if (timer === undefined) tick(controller);
    },
    flush(controller) {
      clearTimeout(timer);
      release(controller);
    },
  });
}
