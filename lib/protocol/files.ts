import type { FileUIPart } from "ai";

/** `binary` is any other file that a tool made: it can be downloaded, and the model knows only its name. */
export const FILE_KINDS = ["image", "text", "pdf", "binary"] as const;

/** A stored file, as messages and the log refer to it. `kind` and `mediaType` are judged by its content. */
export type FileRef = {
  id: string;
  name: string;
  mediaType: string;
  size: number;
  kind: (typeof FILE_KINDS)[number];
  /** What of it could not be read rightly, in sentences for the person and the model. */
  warning?: string;
  /** What the model is shown in place of an image that had to be turned, shrunk or cut into tiles. */
  pictures?: { count: number; bytes: number; mediaType: string };
};

/** A file as a client sends it: inline as a data URL, or by the address that its upload was given. */
export type FileInput = { url: string; filename?: string; mediaType?: string };

/** What a tool reads of a file. */
export type FileContent =
  { kind: "text"; text: string } | { kind: "image" | "binary"; data: Uint8Array; mediaType: string };

/** What the model is given of a file. Pictures are in base64 already, since SDKs take seconds to encode megabytes. */
export type ModelFile = { kind: "text"; text: string } | { kind: "image"; pictures: string[]; mediaType: string };

export const fileUrl = (id: string): string => `/api/files/${id}`;

/** A file as a part of a message. */
export function toFilePart({ id, name, mediaType, warning }: FileRef): FileUIPart {
  const part = { type: "file", url: fileUrl(id), filename: name, mediaType } as const;
  return warning ? { ...part, providerMetadata: { saywhen: { warning } } } : part;
}

/** One chat's own files, by name. A file joins the chat when all of it is stored, so a cancelled call leaves no half. */
export interface ChatFiles {
  list(): Promise<FileRef[]>;
  read(name: string): Promise<FileContent | undefined>;
  /** A new version of `name`, whatever it holds. Earlier versions stay reachable by id, for the messages that show them. */
  write(name: string, content: string | Uint8Array): Promise<FileRef>;
}

export interface FileStore {
  /**
   * Checks the files of a message to `chatId`, gives them distinct names, and stores those that are new as uploads that
   * belong to no chat yet. Throws a `Refusal` that says why a file cannot be used, and then stores none.
   */
  accept(userId: string, files: FileInput[], message?: { chatId?: string; signal?: AbortSignal }): Promise<FileRef[]>;
  /** By id. A file that is gone is left out. */
  contents(ids: string[]): Promise<Map<string, ModelFile>>;
  /** The signal ends the reading of what is written. */
  ofChat(chatId: string, userId: string, signal?: AbortSignal): ChatFiles;
}
