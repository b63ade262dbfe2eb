// The requests of this process that are open, or not yet written as they ended. One statement writes them all.
import type { Database } from "../db/database.ts";
import { nanosOf } from "../util/money.ts";
import type { Balance, Balances } from "./balances.ts";
import type { Tally } from "./tally.ts";
import { type LedgerKey, type LedgerRow, writeLedger } from "./write-ledger.ts";

const ROUND_MS = 250;
/** Writing rows is most of what the meter costs, so streams far from a budget's end are written every fifth round. */
const ROUNDS_PER_FULL_WRITE = 5;
/** A stream is written in any round once this share of what its person has left is unwritten. */
const URGENT_SHARE = 0.002;
/** A request's first write waits this long, so that the commit of a quick first token does not queue behind it. */
const FIRST_WRITE_MS = 50;
/** Among more requests than this, first and last writes wait for the next round, and share its statement. */
const CROWD = 20;
/**
 * A budget is read every second round, so another replica's spending cuts a stream here within three rounds. Behind a
 * pooler, only this tells a stream that its person has just been given a budget.
 */
const WHILE_OPEN = { withBudget: 400, without: 600 };

export type Request = { key: LedgerKey; tally: Tally; balance: Balance; cut(): void };
type Entry = Request & { isOpen: boolean; counted?: LedgerRow; written?: LedgerRow };

const nanosIn = (row: LedgerRow | undefined): number => nanosOf(row?.charge.cost?.usd ?? 0);

const isUrgent = ({ isOpen, counted, written, balance }: Entry): boolean =>
  !isOpen || !written || nanosIn(counted) - nanosIn(written) >= balance.left * URGENT_SHARE;

function count(entry: Entry): void {
  const { key, tally, balance, counted } = entry;
  const row = { key, charge: tally.charge(), refused: tally.isRefused };
  const [now, before] = [row.charge.usage, counted?.charge.usage];
  const isSame = now.inputTokens === before?.inputTokens && now.outputTokens === before.outputTokens;
  if (entry.isOpen && isSame && nanosIn(row) === nanosIn(counted)) return;
  entry.counted = row;
  balance.counted += nanosIn(row) - nanosIn(counted);
}

export class Ledger {
  readonly #database: Database;
  readonly #balances: Balances;
  readonly #onError: (error: unknown) => void;
  readonly #entries = new Set<Entry>();
  #rounds: NodeJS.Timeout | undefined;
  #soon: NodeJS.Timeout | undefined;
  #running: Promise<void> = Promise.resolve();
  #next: Promise<void> | undefined;
  #round = 0;
  #isFullWriteDue = false;
  #isReadDue = false;
  #isFailing = false;

  constructor(database: Database, balances: Balances, onError: (error: unknown) => void) {
    this.#database = database;
    this.#balances = balances;
    this.#onError = onError;
  }

  /** Counts a request from now on. Returns the function to call when it has ended. */
  open(request: Request): () => void {
    const entry: Entry = { ...request, isOpen: true };
    this.#entries.add(entry);
    count(entry);
    this.#rounds ??= setInterval(() => this.flush(++this.#round % ROUNDS_PER_FULL_WRITE === 0), ROUND_MS).unref();
    this.#exchangeSoon();
    return () => {
      entry.isOpen = false;
      count(entry);
      // The embedded database takes one statement at a time, and the answer's end should go first.
      if (this.#database.kind === "embedded" || this.#entries.size > CROWD) this.#exchangeSoon();
      else this.#exchange();
    };
  }

  #exchangeSoon(): void {
    if (this.#entries.size > CROWD && this.#rounds) return;
    this.#soon ??= setTimeout(() => {
      this.#soon = undefined;
      this.#exchange();
    }, FIRST_WRITE_MS).unref();
  }

  /** Counts all streams, writes all or the urgent ones, and cuts those who may spend no more. It never rejects. */
  flush(writesAll = true): Promise<void> {
    this.#isFullWriteDue ||= writesAll;
    if (this.#entries.size === 0) this.#stopRounds();
    // Apart from the statements, which may hang: a budget holds while the database is away.
    for (const entry of this.#entries) if (entry.isOpen) count(entry);
    this.#cutSpent();
    this.#isReadDue = true;
    return this.#exchange();
  }

  close(): Promise<void> {
    this.#stopRounds();
    return this.flush();
  }

  #stopRounds(): void {
    clearInterval(this.#rounds);
    this.#rounds = undefined;
  }

  #cutSpent(): void {
    for (const { isOpen, balance, cut } of this.#entries) if (isOpen && (balance.isSpent || balance.isSuspended)) cut();
  }

  /** One at a time: all who ask during one share the following. */
  #exchange(): Promise<void> {
    this.#next ??= this.#running.then(() => {
      this.#next = undefined;
      this.#running = this.#writeAndRead();
      return this.#running;
    });
    return this.#next;
  }

  async #writeAndRead(): Promise<void> {
    const balances = new Set(this.#isReadDue ? [...this.#entries].map(({ balance }) => balance) : []);
    this.#isReadDue = false;
    try {
      await this.#write();
      await this.#balances.refresh([...balances], WHILE_OPEN);
      this.#cutSpent();
      this.#isFailing = false;
    } catch (error) {
      if (!this.#isFailing) this.#onError(error);
      this.#isFailing = true;
    }
  }

  async #write(): Promise<void> {
    const due = [...this.#entries].filter((entry) => this.#isFullWriteDue || isUrgent(entry));
    this.#isFullWriteDue = false;
    const changed = due.flatMap((entry) =>
      entry.counted && entry.counted !== entry.written ? { entry, row: entry.counted, isLast: !entry.isOpen } : [],
    );
    if (changed.length === 0) return;
    for (const { entry } of changed) entry.balance.writtenAt = Number.POSITIVE_INFINITY;
    try {
      await writeLedger(
        this.#database,
        changed.map(({ row }) => row),
      );
    } finally {
      for (const { entry } of changed) entry.balance.writtenAt = performance.now();
    }
    for (const { entry, row, isLast } of changed) {
      entry.balance.written += nanosIn(row) - nanosIn(entry.written);
      entry.written = row;
      if (isLast) this.#entries.delete(entry);
    }
  }
}
