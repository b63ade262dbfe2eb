import type { StoredRun } from "../../db/read-runs.ts";
import { settle } from "../../log/decisions.ts";
import type { EventBody, RunEvent } from "../../log/events.ts";
import { foldRun, type Run } from "../../log/run.ts";
import { allRuns } from "../../log/sub-agents.ts";
import type { ChatChunk } from "../../protocol/messages.ts";
import type { Ending } from "../../protocol/receipt.ts";

export const LOST: Ending = {
  status: "failed",
  reason: "lost",
  error: "The server that was running this answer stopped, or lost its database. Continue takes it up again.",
};

export function stamp(bodies: EventBody[]): RunEvent[] {
  const at = Date.now();
  return bodies.map((body) => ({ ...body, at }));
}

/** The committed state of a run, and word of each change to it. */
export class Feed {
  stored: StoredRun;
  /** The latest of each kind of passing news, such as a retry's wait. It is not part of the answer, and not stored. */
  readonly notices = new Map<string, ChatChunk>();
  /** Nothing more will come, although the run may go on elsewhere. */
  isDetached = false;
  readonly #listeners = new Set<() => void>();

  constructor(stored: StoredRun) {
    this.stored = stored;
  }

  get run(): Run {
    return this.stored.run;
  }

  get hasListeners(): boolean {
    return this.#listeners.size > 0;
  }

  /** Returns the function that ends the subscription. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  changed(): Promise<void> {
    return new Promise((resolve) => {
      const unsubscribe = this.subscribe(() => {
        unsubscribe();
        resolve();
      });
    });
  }

  announce(): void {
    for (const listener of this.#listeners) listener();
  }

  setNotice(key: string, chunk: ChatChunk): void {
    this.notices.set(key, chunk);
    this.announce();
  }

  clearNotice(key: string): void {
    this.notices.delete(key);
  }

  /** The one thing that readers are told uncommitted: the end of a run whose database is gone. */
  endUncommitted(ending = LOST): void {
    const { run } = this;
    const ended = foldRun(run.id, [...run.events, ...stamp(settle(run, ending))]);
    const storedEnds = new Set(allRuns(run).flatMap(({ id, end }) => (end ? id : [])));
    for (const each of allRuns(ended)) if (each === ended || !storedEnds.has(each.id)) each.isEndUnstored = true;
    this.stored = { ...this.stored, run: ended };
    this.announce();
  }
}
