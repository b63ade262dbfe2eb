import type { PgRemoteDatabase } from "drizzle-orm/pg-proxy";

/** Drizzle, the same over both databases. `execute` gives an array of rows. For a transaction, see `Database`. */
export type Orm = Omit<PgRemoteDatabase, "transaction">;

export type Parameter = string | number | boolean | null | Uint8Array;

/** A query that cannot reach the database rejects with an error for which `isOutage` holds. */
export interface Database {
  readonly kind: "embedded" | "server";
  readonly orm: Orm;
  /** Use only `tx` inside: the embedded database has one connection, and all other queries wait meanwhile. */
  transaction<T>(work: (tx: Orm) => Promise<T>): Promise<T>;
  /**
   * For the few statements on a run's path: planned once, and with rows as arrays. With `roomFor`, it first refuses as
   * `requireRoom` does, and takes less time for that.
   */
  prepared<Row extends unknown[]>(statement: string, parameters: Parameter[], roomFor?: number): Promise<Row[]>;
  /**
   * A wake-up from another replica. Those sent before listening has begun, or while its connection is down, are lost,
   * so an empty one comes each time that it begins. Behind a pooler all can be lost, so whoever listens also polls.
   */
  listen(channel: string, onWake: (payload: string) => void): void;
  notify(channel: string, payload: string): void;
  isReachable(): Promise<boolean>;
  /** Refuses, with the cause, if the disk is full or is known to have no room for `bytes` more. */
  requireRoom(bytes?: number): Promise<void>;
  close(): Promise<void>;
}
