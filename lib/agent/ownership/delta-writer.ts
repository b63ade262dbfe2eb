import type { Database } from "../../db/database.ts";
import { throughOutage } from "../../db/through-outage.ts";
import { insertDeltas } from "../../db/write-runs.ts";
import type { Delta } from "../../log/events.ts";

export interface DeltaSource {
  readonly stored: { key: string };
  readonly owner: string;
  readonly isLost: boolean;
  committed(deltas: Delta[]): void;
  lose(): void;
}

type Batch = { deltas: Map<DeltaSource, Delta[]>; written: Promise<void>; finish(): void };

/** A commit costs about as much as fifty rows do, and no reader notices this much delay. */
const GAP_MS = 10;
/** With this many runs in a commit, the next waits longer, so that more of a run's tokens share a row and a packet. */
const BUSY = { runs: 16, gapMs: 24 };
/** The embedded database works with this process's CPU, so the slower its commits are, the more a longer gap saves. */
const BUSY_EMBEDDED = { timesTheCommit: 8, mostGapMs: 48 };

const forNobody = (): boolean => false;

function newBatch(): Batch {
  let finish = (): void => {};
  const written = new Promise<void>((resolve) => {
    finish = resolve;
  });
  return { deltas: new Map(), written, finish };
}

/** One statement at a time serves every run: what arrives during a write goes into the following one. */
export class DeltaWriter {
  readonly #database: Database;
  readonly #patienceMs: number;
  readonly #onFailure: (error: unknown) => void;
  #gathering = newBatch();
  #isWriting = false;
  #isUrgent = false;
  #isBusy = false;
  #nextStart = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(database: Database, patienceMs: number, onFailure: (error: unknown) => void) {
    this.#onFailure = onFailure;
    this.#database = database;
    this.#patienceMs = patienceMs;
  }

  /** Resolves once `source` has been told of the commit, or has been lost. */
  add(source: DeltaSource, delta: Delta): Promise<void> {
    const { deltas, written } = this.#gathering;
    const own = deltas.get(source);
    const last = own?.at(-1);
    if (last?.id === delta.id) last.text += delta.text;
    else if (own) own.push(delta);
    else deltas.set(source, [delta]);
    if (delta.offset === 0) this.#isUrgent = true;
    this.#schedule();
    return written;
  }

  /** A decision waits for this source's deltas, so they do not wait for company, unless they would take many along. */
  hurry(source: DeltaSource): void {
    if (!this.#gathering.deltas.has(source) || this.#isBusy) return;
    this.#isUrgent = true;
    this.#schedule();
  }

  #schedule(): void {
    if (this.#isWriting || this.#gathering.deltas.size === 0 || (this.#timer && !this.#isUrgent)) return;
    const wait = this.#isUrgent ? 0 : this.#nextStart - performance.now();
    if (wait > 0) {
      this.#timer = setTimeout(() => this.#writeNext(), wait);
      return;
    }
    this.#isWriting = true;
    queueMicrotask(() => this.#writeNext());
  }

  async #writeNext(): Promise<void> {
    const batch = this.#gathering;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#gathering = newBatch();
    this.#isWriting = true;
    this.#isUrgent = false;
    this.#isBusy = batch.deltas.size >= BUSY.runs;
    const began = performance.now();
    const wrote = await this.#insert(batch);
    this.#nextStart = began + this.#gapAfter(performance.now() - began);
    for (const [source, deltas] of batch.deltas) {
      if (wrote(source.owner)) source.committed(deltas);
      else source.lose();
    }
    this.#isWriting = false;
    batch.finish();
    this.#schedule();
  }

  #gapAfter(commitMs: number): number {
    if (!this.#isBusy) return GAP_MS;
    if (this.#database.kind === "server") return BUSY.gapMs;
    return Math.min(Math.max(commitMs * BUSY_EMBEDDED.timesTheCommit, BUSY.gapMs), BUSY_EMBEDDED.mostGapMs);
  }

  #insert({ deltas }: Batch): Promise<(owner: string) => boolean> {
    const insert = async (): Promise<(owner: string) => boolean> => {
      const rows = [...deltas].flatMap(([{ stored, owner, isLost }, own]) =>
        isLost ? [] : own.map((delta) => ({ key: stored.key, owner, delta })),
      );
      return rows.length === 0 ? forNobody : insertDeltas(this.#database, rows);
    };
    return throughOutage(this.#patienceMs, insert).catch((error: unknown) => {
      this.#onFailure(error);
      return forNobody;
    });
  }
}
