import type { Database } from "../db/database.ts";
import { loadBranch, type StoredRun } from "../db/read-runs.ts";

type Entry = { ancestors: StoredRun[]; size: number };

/** In characters of JSON, over all chats. */
const CAPACITY = 12_000_000;
/** A shorter branch is read about as fast as it is looked up. */
const SHORTEST_KEPT = 8;

/** The older runs of long chats. A run with a child never changes, so nothing here can be out of date. */
export class BranchCache {
  readonly #database: Database;
  /** The least recently used comes first. */
  readonly #entries = new Map<string, Entry>();
  #size = 0;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The branch that ends in `headKey`, oldest first. The head is always read afresh. */
  async load(chatId: string, headKey: string): Promise<StoredRun[]> {
    const cached = this.#entries.get(chatId);
    const belowKey = cached?.ancestors.at(-1)?.key;
    const fresh = await loadBranch(this.#database, headKey, { belowKey });
    const known = cached && fresh[0]?.parentKey === belowKey ? cached : { ancestors: [], size: 0 };
    const branch = known.ancestors.concat(fresh);
    if (branch.length >= SHORTEST_KEPT) {
      const size = fresh.slice(0, -1).reduce((sum, { run }) => sum + JSON.stringify(run.events).length, known.size);
      this.#keep(chatId, { ancestors: branch.slice(0, -1), size });
    }
    return branch;
  }

  #keep(chatId: string, entry: Entry): void {
    this.#drop(chatId);
    if (entry.size > CAPACITY) return;
    this.#entries.set(chatId, entry);
    this.#size += entry.size;
    for (const oldest of this.#entries.keys()) {
      if (this.#size <= CAPACITY) break;
      this.#drop(oldest);
    }
  }

  #drop(chatId: string): void {
    this.#size -= this.#entries.get(chatId)?.size ?? 0;
    this.#entries.delete(chatId);
  }
}
