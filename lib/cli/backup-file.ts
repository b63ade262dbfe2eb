// What `backup` and `restore` have in common.
import { parseArgs } from "node:util";
import type { Tally } from "../db/backup-catalog.ts";
import type { Settings } from "../settings/settings.ts";
import { UsageError } from "./command.ts";

/** In place of a file's name: standard input or output. */
export const PIPE = "-";

export function fileArgument(args: string[]): string {
  const [file, ...more] = parseArgs({ args, allowPositionals: true }).positionals;
  if (!file || more.length > 0) throw new UsageError(`Name one file, or ${PIPE} for a pipe.`);
  return file;
}

export function describeTally(tally: Tally): string {
  const count = (table: string, word: string): string => {
    const rows = tally.get(table) ?? 0;
    return `${rows.toLocaleString("en")} ${word}${rows === 1 ? "" : "s"}`;
  };
  return `${count("chats", "chat")}, ${count("files", "file")} and ${count("users", "account")}`;
}

export const describeDatabase = ({ databaseUrl, dataDir }: Settings): string =>
  databaseUrl ? "the PostgreSQL database that DATABASE_URL names" : `the embedded database in ${dataDir}`;

const FILE_FAULTS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  ENOSPC: "the disk is full",
  EPIPE: "the pipe was closed",
};

/** Rethrows. An error of the file system gets the name that the user typed. */
export function explainFileError(doing: string, error: NodeJS.ErrnoException): never {
  const why = FILE_FAULTS[error.code ?? ""];
  throw why ? new Error(`Cannot ${doing}: ${why}.`) : error;
}
