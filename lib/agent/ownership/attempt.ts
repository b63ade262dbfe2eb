import { setMaxListeners } from "node:events";
import type { Database } from "../../db/database.ts";
import { refreshRun, type StoredRun } from "../../db/read-runs.ts";
import { throughOutage } from "../../db/through-outage.ts";
import { appendEvents } from "../../db/write-runs.ts";
import type { Decision } from "../../log/decisions.ts";
import type { Delta, RunEvent } from "../../log/events.ts";
import { applyDelta, applyEvent } from "../../log/run.ts";
import { holdsCallOpen } from "../../log/schedule.ts";
import { allRuns } from "../../log/sub-agents.ts";
import type { CancelReason, Ending } from "../../protocol/receipt.ts";
import type { Appended } from "../agent.ts";
import { Feed, LOST, stamp } from "../streams/feed.ts";
import type { DeltaSource, DeltaWriter } from "./delta-writer.ts";

type Storage = {
  database: Database;
  deltas: DeltaWriter;
  settings: { leaseSeconds: number };
  appendListeners: Set<(appended: Appended) => void>;
};

/** Only a model on the same machine answers within this. */
const FIRST_TEXT_MS = 5;

/** A stretch of a run that this process owns: its one signal, and its writes, which are committed in order. */
export class Attempt extends Feed implements DeltaSource {
  readonly userId: string;
  readonly owner: string;
  /** Why and when the signal was aborted. */
  abort?: { ending: Ending; at: number };
  /** It may write nothing more: its lease ran out, or the run was taken from it. */
  isLost = false;
  /** Its ending has been decided, so a result that comes now is too late. */
  isEnding = false;
  /** On the clock of `performance.now()`. */
  leaseUntil: number;
  /** Resolves when this process has let go of the run. */
  done: Promise<void> = Promise.resolve();

  readonly #runtime: Storage;
  readonly #controller = new AbortController();
  readonly #written = new Map<string, number>();
  #queue: Promise<unknown> = Promise.resolve();
  #queued = 0;
  #deltasCommitted: Promise<void> | undefined;
  /** Rows of no open draft. At a server, a write that got no reply may always be on its way still. */
  #mayHaveStrayDeltas: boolean;
  /** Set while a decision waits for text to share its commit. */
  #endWait: ((delta?: Delta) => void) | undefined;

  constructor(
    { runtime, userId }: { runtime: Storage; userId: string },
    stored: StoredRun,
    owner: string,
    leaseUntil: number,
  ) {
    super(stored);
    this.#runtime = runtime;
    this.userId = userId;
    this.owner = owner;
    this.leaseUntil = leaseUntil;
    this.#mayHaveStrayDeltas = runtime.database.kind === "server";
    // Each call that runs side by side listens.
    setMaxListeners(0, this.signal);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get ownsRun(): boolean {
    return !this.isLost && this.stored.owner === this.owner;
  }

  cancel(reason: CancelReason): void {
    this.#abortWith({ status: "cancelled", reason });
  }

  /** Its ending is decided. Whatever still works for it is stopped, and may store nothing more. */
  end(ending: Ending): void {
    this.isEnding = true;
    this.#abortWith(ending);
  }

  lose(): void {
    this.isLost = true;
    this.#abortWith(LOST);
    this.announce();
  }

  #abortWith(ending: Ending): void {
    if (this.abort) return;
    this.abort = { ending, at: Date.now() };
    this.#controller.abort(new DOMException(`The run was cancelled: ${ending.reason}.`, "AbortError"));
    this.announce();
  }

  /** Adds to a draft. Readers see it once it is committed. */
  write(id: string, kind: Delta["kind"], text: string): void {
    const offset = this.#written.get(id) ?? 0;
    this.#written.set(id, offset + text.length);
    const add = (): void => {
      this.#deltasCommitted = this.#runtime.deltas.add(this, { id, kind, offset, text });
    };
    if (this.#endWait) this.#endWait({ id, kind, offset, text });
    else if (this.#queued > 0) this.#inOrder(add);
    else add();
  }

  committed(deltas: Delta[]): void {
    if (this.isLost) return;
    for (const delta of deltas) if (!applyDelta(this.run, delta)) this.#mayHaveStrayDeltas = true;
    this.announce();
  }

  /**
   * Commits what `decision` gives. If another process has appended meanwhile, it decides again on the new state.
   * With `withFirstText`, text that comes at once goes into the same commit, and so need not wait for a second.
   */
  decide(decision: Decision, { withFirstText = false } = {}): Promise<void> {
    this.#endWait?.();
    const firstText = withFirstText ? this.#nextDelta() : undefined;
    return this.#inOrder(async () => {
      const delta = firstText && (await firstText);
      this.#runtime.deltas.hurry(this);
      await this.#deltasCommitted;
      for (;;) {
        this.#checkOwnership();
        const events = stamp(decision(this.run));
        if (events.length === 0) return;
        if (!(await this.#append(events, delta))) continue;
        for (const tell of this.#runtime.appendListeners) tell({ userId: this.userId, stored: this.stored, events });
        return;
      }
    });
  }

  #nextDelta(): Promise<Delta | undefined> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.#endWait?.(), FIRST_TEXT_MS);
      this.#endWait = (delta) => {
        clearTimeout(timer);
        this.#endWait = undefined;
        resolve(delta);
      };
    });
  }

  /** Learns what others have appended: a steer, an answer, or a request to cancel. */
  refresh(): Promise<void> {
    return this.#inOrder(async () => {
      await this.#deltasCommitted;
      if (!this.ownsRun) return;
      await this.#readNews();
      this.#checkOwnership();
    }).catch(() => this.lose());
  }

  #inOrder(task: () => void | Promise<void>): Promise<void> {
    this.#queued++;
    const result = this.#queue.then(task).finally(() => this.#queued--);
    this.#queue = result.catch(() => {});
    return result;
  }

  #checkOwnership(): void {
    if (this.ownsRun && performance.now() < this.leaseUntil) return;
    this.lose();
    throw new Error("This process no longer owns the run.");
  }

  async #append(events: RunEvent[], delta?: Delta): Promise<boolean> {
    const { stored } = this;
    const place = stored.run.events.length;
    const letGo = events.at(-1)?.type === "run.blocked" && !holdsCallOpen(stored.run);
    const hasNoDeltas = !this.#mayHaveStrayDeltas && allRuns(stored.run).every(({ drafts }) => drafts.size === 0);
    const appended = await this.#patiently(() =>
      appendEvents(this.#runtime.database, stored, events, { letGo, hasNoDeltas, delta }),
    );
    if (!appended) {
      await this.#readNews();
      // A first try may have been committed although its acknowledgement was lost.
      return JSON.stringify(stored.run.events[place]) === JSON.stringify(events[0]);
    }
    stored.owner = appended.owner;
    for (const event of events) applyEvent(stored.run, event);
    if (delta) applyDelta(stored.run, delta);
    this.announce();
    return true;
  }

  async #readNews(): Promise<void> {
    const { stored } = this;
    if (!(await this.#patiently(() => refreshRun(this.#runtime.database, stored)))) this.lose();
    if (stored.run.cancelRequest) this.cancel(stored.run.cancelRequest.reason);
    this.announce();
  }

  /** Rides out an outage for as long as a lease lasts. */
  #patiently<T>(query: () => Promise<T>): Promise<T> {
    return throughOutage(this.#runtime.settings.leaseSeconds * 1000, query, () => this.isLost);
  }
}
