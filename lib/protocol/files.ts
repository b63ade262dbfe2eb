/** `binary` is any other file that a tool made: it can be downloaded, and the model knows only its name. */
export const FILE_KINDS = ["image", "text", "pdf", "binary"] as const;

/** A stored file, as messages and the log refer to it. `kind` and `mediaType` are judged by its content. */
export type FileRef = { id: string; name: string; mediaType: string; size: number; kind: (typeof FILE_KINDS)[number] };

/** A file as a client sends it: inline as a data URL, or by the address that its upload was given. */
export type FileInput = { url: string; filename?: string; mediaType?: string };

export type FileContent =
  { kind: "text"; text: string } | { kind: "image" | "binary"; data: Uint8Array; mediaType: string };

export const fileUrl = (id: string): string => `/api/files/${id}`;

/** One chat's own files, by name. Each write is one statement, so a cancelled call leaves no half of a file. */
export interface ChatFiles {
  list(): Promise<FileRef[]>;
  read(name: string): Promise<FileContent | undefined>;
  /** A new version of `name`, whatever it holds. Earlier versions stay reachable by id, for the messages that show them. */
  write(name: string, content: string | Uint8Array): Promise<FileRef>;
}

export interface FileStore {
  /**
   * Checks a message's files and stores those that are new, as uploads that belong to no chat yet.
   * Throws a `Refusal` that says why a file cannot be used, and then stores none.
   */
  accept(userId: string, files: FileInput[]): Promise<FileRef[]>;
  /** Makes accepted files part of a chat that exists. */
  attach(chatId: string, files: FileRef[]): Promise<void>;
  /** By id. A file that is gone is left out. */
  contents(ids: string[]): Promise<Map<string, FileContent>>;
  ofChat(chatId: string, userId: string): ChatFiles;
}
