import { createHash } from "node:crypto";
import { and, eq, inArray, isNull } from "drizzle-orm";
import type { Database, Orm } from "../../db/database.ts";
import { files } from "../../db/schema/files.ts";
import { findFiles, refOf, storeFile } from "../../files/file-rows.ts";
import { asText } from "../../log/call-result.ts";
import type { RunEvent, UserPart } from "../../log/events.ts";
import { isRefusal } from "../../protocol/errors.ts";
import type { FileRef } from "../../protocol/files.ts";
import { type ImportedFile, LEFT_OUT, type LeaveOut } from "./imported-chat.ts";

/** By the export's ids. */
export type Adopted = Map<string, FileRef>;

/** The same each time, so that a later import finds the file, and never the id of anyone else's. */
const idHere = (userId: string, chatId: string, exportedId: string): string =>
  createHash("sha256")
    .update(JSON.stringify([userId, chatId, exportedId]))
    .digest("hex")
    .slice(0, 32);

/**
 * Stores the files that the chat lacks, one at a time and as uploads: reading a PDF is too slow for a transaction.
 * If the import gets no further, they are swept like any upload that was never sent.
 */
export async function adoptFiles(
  { orm, requireRoom }: Database,
  { userId, chatId }: { userId: string; chatId: string },
  wanted: ImportedFile[],
  leaveOut: LeaveOut,
): Promise<Adopted> {
  const adopted: Adopted = new Map();
  if (wanted.length === 0) return adopted;
  const held = await findFiles(orm, and(eq(files.chatId, chatId), eq(files.userId, userId)));
  for (const [exportedId, { load }] of new Map(wanted.map((file) => [file.id, file]))) {
    const id = idHere(userId, chatId, exportedId);
    const known = held.find((file) => file.id === id || file.id === exportedId);
    if (known) {
      adopted.set(exportedId, refOf(known));
      continue;
    }
    const file = await load().catch((error: unknown) => {
      if (isRefusal(error)) return "unusable" as const;
      throw error;
    });
    if (typeof file !== "object") {
      leaveOut(file ? LEFT_OUT.unusableFile : LEFT_OUT.missingFile);
      continue;
    }
    await requireRoom(file.size);
    adopted.set(exportedId, await storeFile(orm, userId, { ...file, id }));
  }
  return adopted;
}

export async function attachAdopted(tx: Orm, chatId: string, adopted: Adopted): Promise<void> {
  const ids = [...adopted.values()].map(({ id }) => id);
  if (ids.length > 0)
    await tx
      .update(files)
      .set({ chatId })
      .where(and(inArray(files.id, ids), isNull(files.chatId)));
}

/** No id from an export stays where the model reads a file: it could name another user's file. */
export function withAdopted(event: RunEvent, adopted: Adopted): RunEvent | undefined {
  if (event.type === "child.event") {
    const inner = withAdopted({ ...event.event, at: event.at }, adopted);
    return inner && { ...event, event: inner };
  }
  if (event.type === "call.ended" && event.sources) {
    // Anyone can write an export, so its word that a search gave an address spares no approval.
    // A source's file is only ever looked up among its reader's own, so the id of a project's file can stay.
    const sources = event.sources.map(({ isSearchResult: _, fileId, ...source }) => ({
      ...source,
      fileId: fileId && (adopted.get(fileId)?.id ?? fileId),
    }));
    const rest = withAdopted({ ...event, sources: undefined }, adopted);
    return rest?.type === "call.ended" ? { ...rest, sources } : rest;
  }
  if (event.type === "call.ended" && event.files) {
    const files = event.files.flatMap(({ id }) => adopted.get(id) ?? []);
    if (files.length === event.files.length) return { ...event, files };
    return { ...event, files, output: `${asText(event.output)}\n[A file of this result was not imported.]` };
  }
  if (event.type === "files.written") {
    const changes = event.changes.flatMap((change) => {
      const file = adopted.get(change.file.id);
      return file ? { ...change, file, previous: change.previous && adopted.get(change.previous.id) } : [];
    });
    return { ...event, changes };
  }
  if (event.type === "changes.undone")
    return { ...event, files: event.files.map(({ name, file }) => ({ name, file: file && adopted.get(file.id) })) };
  if (event.type === "file.edited") {
    const file = adopted.get(event.file.id);
    return file && { ...event, file };
  }
  if (event.type !== "run.started") return event;
  const parts = event.message.parts.map((part): UserPart => {
    if (part.type === "text") return part;
    const file = adopted.get(part.file.id);
    return file
      ? { ...part, file }
      : { type: "text", text: `[The attachment “${part.file.name}” was not imported.]\n` };
  });
  return { ...event, message: { ...event.message, parts } };
}
