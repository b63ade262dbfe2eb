import { LRUCache } from "lru-cache";
import type { Database } from "../db/database.ts";

const CHANNEL = "saywhen_accounts";
/** How long a replica that hears no wake-ups, as behind a pooler, can miss a change. */
export const CACHE_MS = 5000;

/** Keeps the database off the path to a first token. Changes are rare, so any of them empties it. */
export type Cache = {
  /** Neither `undefined` nor a failure is kept. */
  get<T>(key: string, load: () => Promise<T>): Promise<T>;
  /** Call it after a change is committed. */
  drop(): void;
  /** `listener` is called whenever it is emptied, by this replica or another. */
  onDrop(listener: () => void): void;
};

export function openCache(database: Database): Cache {
  // It holds promises, so that a load which began before a change cannot fill it after that change.
  const entries = new LRUCache<string, Promise<unknown>>({ max: 10_000, ttl: CACHE_MS, ttlResolution: 0 });
  const listeners = [(): void => entries.clear()];
  const empty = (): void => {
    for (const listener of listeners) listener();
  };
  database.listen(CHANNEL, empty);

  return {
    get<T>(key: string, load: () => Promise<T>) {
      const known = entries.get(key);
      if (known) return known as Promise<T>;
      const value = load();
      const forget = (): boolean => entries.peek(key) === value && entries.delete(key);
      entries.set(key, value);
      value.then((found) => found === undefined && forget(), forget);
      return value;
    },
    drop() {
      empty();
      database.notify(CHANNEL, "");
    },
    onDrop: (listener) => void listeners.push(listener),
  };
}
