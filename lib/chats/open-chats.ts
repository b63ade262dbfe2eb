import type { Database } from "../db/database.ts";
import { driverError, isOutage } from "../db/errors.ts";
import { fileStore, sweepUploads, upload } from "../files/file-store.ts";
import { claimOf } from "../files/new-file.ts";
import { serveFile } from "../files/serve-file.ts";
import type { MemoryStore } from "../memory/store.ts";
import type { PreferencesBody } from "../protocol/accounts.ts";
import type { ChatChanges, ListQuery } from "../protocol/chat-requests.ts";
import type { ChatPage, SearchResults } from "../protocol/chats.ts";
import type { FileForm, FileRef, FileStore } from "../protocol/files.ts";
import type { ProviderAddress } from "../protocol/providers.ts";
import { changeChat, deleteChat, sweepTraces } from "./change-chat.ts";
import { startChore } from "./chore.ts";
import type { ExportFormat } from "./export/export-chats.ts";
import type { Exporter } from "./export/export-json.ts";
import { listChats } from "./list-chats.ts";
import { catchUp, indexSome } from "./search/index-runs.ts";
import { search } from "./search/search.ts";

/** Listing, changing, searching and moving chats. Whatever is someone else's is `not-found`. */
export interface Chats {
  files: FileStore;
  upload(userId: string, name: string | undefined, bytes: Uint8Array, signal?: AbortSignal): Promise<FileRef>;
  serveFile(userId: string, id: string, form: FileForm): Promise<Response>;
  list(userId: string, query?: ListQuery): Promise<ChatPage>;
  change(userId: string, id: string, changes: ChatChanges): Promise<void>;
  /** `stop` is called while the chat has an active run. */
  delete(userId: string, id: string, stop: () => Promise<unknown>): Promise<void>;
  search(userId: string, query: string, cursor?: string): Promise<SearchResults>;
  exportChat(userId: string, id: string, format: ExportFormat): Promise<Response>;
  exportAll(userId: string): Promise<Response>;
  /** The reply has an `ImportUpdate` on each line. `signal` ends the import after the chat in hand. */
  import(userId: string, upload: ReadableStream<Uint8Array>, signal: AbortSignal): Promise<Response>;
  close(): Promise<void>;
}

type Needs = {
  database: Database;
  providers(): Promise<ProviderAddress[]>;
  setPreferences(userId: string, change: PreferencesBody): Promise<void>;
  memories: MemoryStore;
  onError(doing: string, error: unknown): void;
};

const INDEX_PAUSE_MS = 10_000;
const SWEEP_PAUSE_MS = 10 * 60_000;

const loadExport = (): Promise<typeof import("./export/export-chats.ts")> => import("./export/export-chats.ts");

export function openChats({ database, providers, setPreferences, memories, onError }: Needs): Chats {
  const { orm } = database;
  const files = fileStore(database);
  const failureIn =
    (doing: string): ((error: unknown) => void) =>
    (error) => {
      if (!isOutage(error)) onError(doing, driverError(error));
    };
  const chores = [
    startChore(INDEX_PAUSE_MS, () => indexSome(database), failureIn("indexing chats for search")),
    startChore(SWEEP_PAUSE_MS, () => sweepTraces(orm), failureIn("forgetting deleted chats")),
    startChore(SWEEP_PAUSE_MS, () => sweepUploads(orm), failureIn("removing uploads that were never sent")),
  ];
  const exporterFor = async (userId: string): Promise<Exporter> => ({ database, userId, providers: await providers() });

  return {
    files,
    upload: (userId, name, bytes, signal) => upload(database, name, bytes, claimOf(userId, signal)),
    serveFile: (userId, id, form) => serveFile(orm, userId, id, form),
    list: (userId, query) => listChats(orm, userId, query),
    change: (userId, id, changes) => changeChat(database, userId, id, changes),
    delete: (userId, id, stop) => deleteChat(database, userId, id, stop),
    async search(userId, query, cursor) {
      const catchingUp = !cursor && !(await catchUp(database, userId));
      return { ...(await search(orm, userId, query, cursor)), catchingUp };
    },
    exportChat: async (userId, id, format) => (await loadExport()).exportChat(await exporterFor(userId), id, format),
    exportAll: async (userId) => (await loadExport()).exportAll(await exporterFor(userId)),
    async import(userId, body, signal) {
      const { importChats, importResponse } = await import("./import/import-chats.ts");
      const importer = {
        ...(await exporterFor(userId)),
        setPreferences,
        memories,
        onError: failureIn("importing chats"),
      };
      return importResponse(importChats(importer, body), signal);
    },
    close: async () => void (await Promise.all(chores.map((chore) => chore.stop()))),
  };
}
