import type { FileUIPart } from "ai";
import type { KeptCall } from "./receipt.ts";

/** A `document` is of one of `DOCUMENT_TYPES`. `binary` is any other file: only code can read it. */
export const FILE_KINDS = ["image", "text", "pdf", "document", "binary"] as const;

export const DOCUMENT_TYPES = {
  docx: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  pptx: "application/vnd.openxmlformats-officedocument.presentationml.presentation",
  odt: "application/vnd.oasis.opendocument.text",
  ods: "application/vnd.oasis.opendocument.spreadsheet",
  odp: "application/vnd.oasis.opendocument.presentation",
  doc: "application/msword",
  xls: "application/vnd.ms-excel",
  ppt: "application/vnd.ms-powerpoint",
  epub: "application/epub+zip",
} as const;

/** A stored file, as messages and the log refer to it. `kind` and `mediaType` are judged by its content. */
export type FileRef = {
  id: string;
  name: string;
  mediaType: string;
  size: number;
  kind: (typeof FILE_KINDS)[number];
  /** What of it could not be read rightly, in sentences for the person and the model. */
  warning?: string;
  /** What the model is shown in place of an image that had to be turned, shrunk or cut into tiles, or of a PDF's scanned `pages`. */
  pictures?: { count: number; bytes: number; mediaType: string; pages?: number[] };
};

/** A file as a client sends it: inline as a data URL, or by the address that its upload was given. */
export type FileInput = { url: string; filename?: string; mediaType?: string };

/** What a tool reads of a file. */
export type FileContent =
  { kind: "text"; text: string } | { kind: "image" | "binary"; data: Uint8Array; mediaType: string };

/** What the model is given of a file. Pictures are in base64 already, since SDKs take seconds to encode megabytes. */
export type ModelFile =
  { kind: "text"; text: string; pictures?: string[] } | { kind: "image"; pictures: string[]; mediaType: string };

export const hasText = ({ kind }: Pick<FileRef, "kind">): boolean => kind !== "image" && kind !== "binary";

/** How a stored file is asked for: to be saved, or as the text that was read from it. With neither, to be shown. */
export type FileForm = { download?: boolean; text?: boolean };

/** A file that is read through a shared link has its address for an id. */
export const fileUrl = (id: string): string => (id.startsWith("/api/shares/") ? id : `/api/files/${id}`);

/** What the model gets of an attachment that does not go whole, and how the person is told of it. */
export const ABRIDGED_NOTES = {
  table: "A large table: the model gets its columns and first rows, and queries the rest.",
  outline: "Too long to send whole: the model reads it in parts.",
  start: "Too long to send whole: the model gets only its start.",
  "fewer-pictures": "Too long to send whole: the model gets only some of the scanned pages with this message.",
};

/** Stored with a message, for an attachment that does not go to the model whole. */
export type Abridged = {
  as: keyof typeof ABRIDGED_NOTES;
  /** What stands in for its text, while tools can reach the rest. */
  outline?: string;
  /** How much of its text goes otherwise. Absent: all of it. */
  characters?: number;
  /** How many of its scanned pages go. */
  pictures: number;
};

/** A file in a request: an attachment, or an image in a call's result. */
export type GivenFile = { file: FileRef; abridged?: Abridged };

export const picturesOf = ({ file, abridged }: GivenFile): number =>
  abridged?.pictures ?? file.pictures?.count ?? (file.kind === "image" ? 1 : 0);

/** The room for one message's attachments, and which built-in tools could read what does not fit. */
export type Allowance = { tokens: number; hasTool(name: string): boolean };

/** A file as a part of a message. */
export function toFilePart({ id, name, mediaType, warning }: FileRef, abridged?: Abridged): FileUIPart {
  const part = { type: "file", url: fileUrl(id), filename: name, mediaType } as const;
  const saywhen = { ...(warning && { warning }), ...(abridged && { note: ABRIDGED_NOTES[abridged.as] }) };
  return warning || abridged ? { ...part, providerMetadata: { saywhen } } : part;
}

/** One write. Without `previous` it created the file. Without `lines` it is no text, or too large to compare. */
export type FileChange = { file: FileRef; previous?: FileRef; lines?: { added: number; removed: number } };

/** For each name in these writes: its last version, and the one before its first. */
export function netChanges(changes: FileChange[]): Omit<FileChange, "lines">[] {
  const byName = new Map<string, FileChange>();
  for (const { file, previous } of changes) byName.set(file.name, { previous, ...byName.get(file.name), file });
  return [...byName.values()];
}

/** `earlier`: the first release stored it, and kept no record of who made it. */
export const VERSION_SOURCES = ["attachment", "model", "person", "undo", "redo", "earlier"] as const;

/** What a name stood for from `at` on. Without `file`, Undo removed it. `runId` is the run that was written or undone. */
export type FileVersion = { file?: FileRef; by: (typeof VERSION_SOURCES)[number]; at: number; runId?: string };

/** The selected branch's files, and the ids of its runs whose changes are undone now. */
export type BranchFiles = { files: FileRef[]; undone: string[] };

export type UndoResult = { restored: string[]; kept: KeptCall[] };

export type FileWrite = { name: string; content: string | Uint8Array };

/**
 * The files of a run's branch, by name. One joins it when all of it is stored, so a cancelled call leaves no half.
 * Those of the chat's project are among them, unless the chat has its own of that name, and cannot be written.
 */
export interface ChatFiles {
  /** With `own`, the project's are left out. */
  list(options?: { own?: true }): Promise<FileRef[]>;
  read(name: string): Promise<FileContent | undefined>;
  /** The file as it was stored, of whatever kind, in pieces. */
  bytes(name: string): Promise<AsyncIterable<Uint8Array> | undefined>;
  /**
   * A new version of `name`, whatever it holds. It counts even if the call fails later. A file that `isResult` only holds
   * what the call returned, and is not among the run's changes.
   */
  write(name: string, content: string | Uint8Array, options?: { isResult?: true }): Promise<FileRef>;
  /** All of them join the chat, or none does. */
  writeAll(writes: FileWrite[]): Promise<FileRef[]>;
}

/** A version that is on every branch, as the first release's files are, and when it was stored. */
export type SharedVersion = { file: FileRef; at: number };

/** All versions of one chat's files, by id. The log says which of them a branch has. */
export interface StoredFiles {
  /** Oldest first. */
  shared(): Promise<SharedVersion[]>;
  /** Those of the project that the chat is in now, or only the one of this name. They are read like its own. */
  ofProject(name?: string): Promise<FileRef[]>;
  read(id: string): Promise<FileContent>;
  bytes(id: string): AsyncIterable<Uint8Array>;
  /** Nobody sees it until an event names it. It is deleted with the chat. */
  add(write: FileWrite): Promise<FileRef>;
}

export interface FileStore {
  /**
   * Checks the files of a message to `chatId`, gives them distinct names, and stores those that are new as uploads that
   * belong to no chat yet. Throws a `Refusal` that says why a file cannot be used, and then stores none.
   */
  accept(userId: string, files: FileInput[], message?: { chatId?: string; signal?: AbortSignal }): Promise<FileRef[]>;
  /** Of a message's files, those that cannot go to the model whole, by id. */
  abridge(userId: string, files: FileRef[], allowance: Allowance, signal: AbortSignal): Promise<Map<string, Abridged>>;
  /** By id. A file that is gone is left out. Of one in `starts`, only so many characters are read. */
  contents(ids: string[], starts?: Map<string, number>): Promise<Map<string, ModelFile>>;
  /** The signal ends the reading and storing of what is added. */
  ofChat(chatId: string, userId: string, signal?: AbortSignal): StoredFiles;
}
