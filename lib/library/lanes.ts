// Keeps a program's calls to one chat in the order in which it made them, though it awaits none of them.
import { Refusal } from "../protocol/errors.ts";

/** Runs one piece of work at a time. */
export type Queue = <Result>(work: () => Promise<Result>) => Promise<Result>;

export type Lane = {
  /** For commands that begin or stop a run. */
  commands: Queue;
  /** For follow-ups, each until its run has begun. */
  followUps: Queue;
  /** One for each call in flight. Aborting it ends the call's wait, and cancels no run. */
  waits: Set<AbortController>;
};

export type Lanes = {
  enter(chatId: string): { lane: Lane; wait: AbortController; leave(): void };
  close(): void;
};

export const abortError = (message: string): DOMException => new DOMException(message, "AbortError");

function newQueue(): Queue {
  let tail: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = tail.then(work);
    tail = result.catch(() => {});
    return result;
  };
}

/** A chat has a lane only while it has calls in flight. */
export function openLanes(): Lanes {
  const lanes = new Map<string, Lane>();
  let closed = false;
  return {
    enter(chatId) {
      if (closed) throw new Refusal("unavailable", "The agent is closed.");
      const lane: Lane = lanes.get(chatId) ?? { commands: newQueue(), followUps: newQueue(), waits: new Set() };
      const wait = new AbortController();
      lanes.set(chatId, lane);
      lane.waits.add(wait);
      function leave(): void {
        lane.waits.delete(wait);
        if (lane.waits.size === 0) lanes.delete(chatId);
      }
      return { lane, wait, leave };
    },
    close() {
      closed = true;
      for (const { waits } of lanes.values()) for (const wait of waits) wait.abort(abortError("The agent was closed."));
    },
  };
}
