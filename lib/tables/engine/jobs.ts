// What the server asks of the process in which DuckDB runs, and the limits that both know.
import type { TableFormat, TableRows } from "../../protocol/tables.ts";

export const LIMITS = {
  seconds: 60,
  /** DuckDB goes on to the disk from here. */
  queryMegabytes: 1024,
  diskMegabytes: 2048,
  /** For the whole process: DuckDB does not count all that it allocates. */
  processMegabytes: 2048,
  savedMegabytes: 50,
};

/** A file that lies in the process's folder under `key`. */
export type Source = { key: string; name: string; format: TableFormat };

/** `table` is the name that a query uses. Without `sheet`, a workbook's first is meant. */
export type TableUse = { table: string; source: number; sheet?: string };

/** How much of a result is wanted. */
export type Room = { rows: number; characters: number; cellCharacters: number };

export type Jobs = {
  query: {
    input: { query: string; uses: TableUse[]; room: Room; saveAs?: string };
    output: TableRows & { saved?: Uint8Array };
  };
  /** Of the first source. */
  preview: { input: { sheet?: string; room: Room }; output: TableRows };
  /** Each table of the first source. */
  outline: { input: { room: Room }; output: (TableRows & { table: string })[] };
};

export type Job = { [Kind in keyof Jobs]: { kind: Kind; sources: Source[] } & Jobs[Kind]["input"] }[keyof Jobs];

export type Reply = { output: unknown } | { error: string };
