// What differs between the embedded database and a server. All else is built on this, once.
import type { Database, Parameter } from "./database.ts";

export type RowShape = "arrays" | "objects";

/** JSON is sent as text and comes back parsed. Times come back as text, which Drizzle's columns read. */
export type Query = (statement: string, parameters: unknown[], shape: RowShape) => Promise<unknown[]>;

export interface Driver extends Pick<Database, "kind" | "listen" | "notify" | "close"> {
  /** The only schema that names are looked up in. Absent: the database's own search path holds. */
  readonly schema?: string;
  hasRoom(bytes: number): Promise<boolean>;
  prepared<Row extends unknown[]>(statement: string, parameters: Parameter[]): Promise<Row[]>;
  /** `hasRoom` and `prepared` in one trip, if the driver can. Without room it fails as a full disk does. */
  preparedIfRoom?<Row extends unknown[]>(statement: string, parameters: Parameter[], bytes: number): Promise<Row[]>;
  query: Query;
  transaction<T>(work: (query: Query) => Promise<T>): Promise<T>;
}

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** date, timestamp, timestamptz */
export const TIME_TYPES = [1082, 1114, 1184];
/** json, jsonb */
export const JSON_TYPES = [114, 3802];

/**
 * A prepared statement keeps its plan. One that was made while `deltas` was empty would read the whole table for each
 * run, seconds later, when it has 100,000 rows. Forbidding that inflates some estimates, which must not start the JIT.
 */
export const PLANNER_SETTINGS = { enable_seqscan: "off", jit: "off" };
