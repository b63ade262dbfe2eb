import type { RowShape } from "./driver.ts";

export type EmbeddedOptions = { folder: string; schema?: string };

export type EmbeddedQuery = {
  statement: string;
  parameters: unknown[];
  shape: RowShape | "prepared";
  /** It is not run unless the disk has room for so many bytes. */
  roomFor?: number;
};

/** The worker takes these one at a time, and replies to each in order. Its first reply says that it is open. */
export type EmbeddedRequest = EmbeddedQuery | "close";
export type EmbeddedReply = { rows: unknown[] } | { error: { message: string; code?: string } };
