// Keeps a program's calls to one chat in the order in which it made them, though it awaits none of them.
import pLimit, { type LimitFunction } from "p-limit";
import { Refusal } from "../protocol/errors.ts";

export type Lane = {
  /** For commands that begin or stop a run. */
  commands: LimitFunction;
  /** For follow-ups, each until its run has begun. */
  followUps: LimitFunction;
  /** One for each call in flight. Aborting it ends the call's wait, and cancels no run. */
  waits: Set<AbortController>;
};

export type InLane = { lane: Lane; wait: AbortController; leave(): void };

export type Lanes = {
  /** `key` names a chat. */
  enter(key: string): InLane;
  close(): void;
};

export const abortError = (message: string): DOMException => new DOMException(message, "AbortError");

/** A chat has a lane only while it has calls in flight. */
export function openLanes(): Lanes {
  const lanes = new Map<string, Lane>();
  let closed = false;
  return {
    enter(key) {
      if (closed) throw new Refusal("unavailable", "The agent is closed.");
      const lane: Lane = lanes.get(key) ?? { commands: pLimit(1), followUps: pLimit(1), waits: new Set() };
      const wait = new AbortController();
      lanes.set(key, lane);
      lane.waits.add(wait);
      function leave(): void {
        lane.waits.delete(wait);
        if (lane.waits.size === 0) lanes.delete(key);
      }
      return { lane, wait, leave };
    },
    close() {
      closed = true;
      for (const { waits } of lanes.values()) for (const wait of waits) wait.abort(abortError("The agent was closed."));
    },
  };
}
