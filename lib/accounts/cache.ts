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
};

export function openCache(database: Database): Cache {
  const entries = new Map<string, { value: Promise<unknown>; until: number }>();
  database.listen(CHANNEL, () => entries.clear());

  return {
    get<T>(key: string, load: () => Promise<T>) {
      const now = performance.now();
      // The map's order is that of age.
      for (const [oldest, { until }] of entries) {
        if (until > now) break;
        entries.delete(oldest);
      }
      const known = entries.get(key);
      if (known) return known.value as Promise<T>;

      const value = load();
      const forget = (): boolean => entries.get(key)?.value === value && entries.delete(key);
      entries.set(key, { value, until: now + CACHE_MS });
      value.then((found) => found === undefined && forget(), forget);
      return value;
    },
    drop() {
      entries.clear();
      database.notify(CHANNEL, "");
    },
  };
}
