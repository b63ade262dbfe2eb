// A file that has been read, and is not stored yet.
import { randomUUID } from "node:crypto";
import { isRefusal } from "../protocol/errors.ts";
import type { FileRef } from "../protocol/files.ts";
import { cleanName } from "../util/file-names.ts";
import type { Claim } from "../workers/turns.ts";
import { judgeFile } from "./readers/judge-file.ts";
import { keptAsBytes, type Reading } from "./readers/reading.ts";

export type NewFile = FileRef & Reading & { data: Uint8Array; followsBranch?: boolean };

const UTF8_TEXT: Reading = { kind: "text", mediaType: "text/plain", encoding: "utf-8" };

/** The place in the pool of a file that someone waits for. */
export const claimOf = (userId: string, signal = new AbortController().signal): Claim => ({
  userId,
  signal,
  priority: "upload",
});

/** All imports share one place, behind the uploads. */
const IMPORTING: Claim = { ...claimOf("imports"), priority: "tool" };

const withReading = (name: string | undefined, data: Uint8Array, reading: Reading): NewFile => ({
  id: randomUUID(),
  name: cleanName(name),
  size: data.length,
  data,
  ...reading,
});

/** A string is text whatever it holds. Bytes are judged, and may be refused. */
export async function newFile(
  name: string | undefined,
  content: string | Uint8Array,
  claim = IMPORTING,
): Promise<NewFile> {
  if (typeof content === "string") return withReading(name, Buffer.from(content), UTF8_TEXT);
  return withReading(name, content, await judgeFile(cleanName(name), content, claim));
}

/** What a tool made is kept, even if nothing here can read it. */
export function anyFile(name: string, content: string | Uint8Array, claim = IMPORTING): Promise<NewFile> {
  return newFile(name, content, claim).catch((error: unknown) => {
    if (claim.signal.aborted || !isRefusal(error)) throw error;
    return withReading(name, Buffer.from(content), keptAsBytes(error.message));
  });
}
