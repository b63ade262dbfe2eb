import { LRUCache } from "lru-cache";
import type { Database } from "../db/database.ts";
import { loadBranch, type StoredRun } from "../db/read-runs.ts";

type Entry = { ancestors: StoredRun[]; size: number };

/** In characters of JSON, over all chats. */
const CAPACITY = 12_000_000;
/** A shorter branch is read about as fast as it is looked up. */
const SHORTEST_KEPT = 8;
/** A chat that nobody has used for this long gives its memory back. */
const IDLE_MS = 30 * 60_000;

/** The older runs of long chats. A run with a child never changes, so nothing here can be out of date. */
export class BranchCache {
  readonly #database: Database;
  readonly #entries = new LRUCache<string, Entry>({
    maxSize: CAPACITY,
    // The longest chats gain the most, and a turn needs theirs in memory anyway. Such a one pushes most others out.
    sizeCalculation: ({ size }) => Math.min(size, (CAPACITY * 3) / 4),
    ttl: IDLE_MS,
    ttlAutopurge: true,
  });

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
      this.#entries.set(chatId, { ancestors: branch.slice(0, -1), size });
    }
    return branch;
  }
}
