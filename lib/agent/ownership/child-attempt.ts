import { setMaxListeners } from "node:events";
import { type Decision, settle } from "../../log/decisions.ts";
import type { Delta } from "../../log/events.ts";
import { childDraftOf, type Run } from "../../log/run.ts";
import { holdsCallOpen, isBlocked } from "../../log/schedule.ts";
import { inChild } from "../../log/sub-agents.ts";
import type { ChatChunk } from "../../protocol/messages.ts";
import type { CancelReason, Ending } from "../../protocol/receipt.ts";
import type { Attempt } from "./attempt.ts";

/** What the loop needs of an attempt, whether its run is the top one or a sub-agent. */
export type LoopAttempt = Pick<
  Attempt,
  | "run"
  | "signal"
  | "ownsRun"
  | "isEnding"
  | "decide"
  | "write"
  | "refresh"
  | "cancel"
  | "lose"
  | "changed"
  | "announce"
  | "setNotice"
  | "clearNotice"
>;

/** A sub-agent's share of its parent's attempt. It has no lease or queue of its own. */
export class ChildAttempt implements LoopAttempt {
  readonly run: Run;
  readonly #parent: LoopAttempt;
  readonly #controller = new AbortController();
  readonly #followParent = (): void => this.#controller.abort(this.#parent.signal.reason);

  /** `run` has the id of the call that holds it. */
  constructor(parent: LoopAttempt, run: Run) {
    this.#parent = parent;
    this.run = run;
    setMaxListeners(0, this.signal);
    parent.signal.addEventListener("abort", this.#followParent);
  }

  /** Aborted with its parent's, and when it fails by itself, which must stop its own sub-agents too. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  async fail(ending: Ending): Promise<void> {
    this.#controller.abort(new DOMException("The sub-agent failed.", "AbortError"));
    await this.decide((run) => settle(run, ending));
  }

  release(): void {
    this.#parent.signal.removeEventListener("abort", this.#followParent);
  }

  /** As a top run does, it lets go when it ends, or when it is blocked and holds no call open. */
  get ownsRun(): boolean {
    const { run } = this;
    return this.#parent.ownsRun && !run.end && (run.status === "running" || !isBlocked(run) || holdsCallOpen(run));
  }

  get isEnding(): boolean {
    return this.#parent.isEnding || this.run.end !== undefined;
  }

  async decide(decision: Decision): Promise<void> {
    if (this.isEnding) throw new Error("The sub-agent has ended.");
    await this.#parent.decide(() => (this.run.end ? [] : inChild(this.run.id, decision(this.run))));
  }

  write(id: string, kind: Delta["kind"], text: string): void {
    this.#parent.write(childDraftOf(this.run.id, id), kind, text);
  }

  setNotice(key: string, chunk: ChatChunk): void {
    const data = { callId: this.run.id, chunks: [chunk] };
    this.#parent.setNotice(childDraftOf(this.run.id, key), { type: "data-subagent", data, transient: true });
  }

  clearNotice(key: string): void {
    this.#parent.clearNotice(childDraftOf(this.run.id, key));
  }

  /** A write that came too late for an ending is no loss of the run. */
  lose(): void {
    if (!this.isEnding) this.#parent.lose();
  }

  cancel(reason: CancelReason): void {
    this.#parent.cancel(reason);
  }

  refresh(): Promise<void> {
    return this.#parent.refresh();
  }

  changed(): Promise<void> {
    return this.#parent.changed();
  }

  announce(): void {
    this.#parent.announce();
  }
}
