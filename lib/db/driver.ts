// What differs between the embedded database and a server. All else is built on this, once.
import type { Database } from "./database.ts";

export type RowShape = "arrays" | "objects";

/** JSON is sent as text and comes back parsed. Times come back as text, which Drizzle's columns read. */
export type Query = (statement: string, parameters: unknown[], shape: RowShape) => Promise<unknown[]>;

export interface Driver extends Pick<Database, "kind" | "prepared" | "listen" | "notify" | "close"> {
  query: Query;
  transaction<T>(work: (query: Query) => Promise<T>): Promise<T>;
}

/** date, timestamp, timestamptz */
export const TIME_TYPES = [1082, 1114, 1184];
/** json, jsonb */
export const JSON_TYPES = [114, 3802];
