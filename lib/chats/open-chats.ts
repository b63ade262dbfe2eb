import type { Database } from "../db/database.ts";
import type { FileRef, FileStore } from "../protocol/files.ts";
import { startChore } from "./chore.ts";
import { fileStore, sweepUploads, upload } from "./files/file-store.ts";
import { serveFile } from "./files/serve-file.ts";

/** What is done to chats outside a run. Whatever is someone else's is `not-found`. */
export interface Chats {
  files: FileStore;
  upload(userId: string, name: string | undefined, bytes: Uint8Array): Promise<FileRef>;
  serveFile(userId: string, id: string, download: boolean): Promise<Response>;
  close(): Promise<void>;
}

type Needs = { database: Database; onTrouble(doing: string, error: unknown): void };

const SWEEP_PAUSE_MS = 10 * 60_000;

export function openChats({ database, onTrouble }: Needs): Chats {
  const { orm } = database;
  const sweeper = startChore(
    SWEEP_PAUSE_MS,
    () => sweepUploads(orm),
    (error) => onTrouble("removing uploads that were never sent", error),
  );
  return {
    files: fileStore(database),
    upload: (userId, name, bytes) => upload(orm, userId, name, bytes),
    serveFile: (userId, id, download) => serveFile(orm, userId, id, download),
    close: () => sweeper.stop(),
  };
}
