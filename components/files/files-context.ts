// The files that text on the page may name, and the way to show one. It knows nothing of a chat's session, so that any
// page which has a list of files can provide it.
import { createContext, useContext } from "react";
import type { FileRef } from "@/lib/protocol/files.ts";

export type OpenOptions = { /** Of a PDF, from 1. */ page?: number };

export type PageFiles = {
  /** Each file's current version. Undefined until the list has come. */
  files?: FileRef[];
  /** A name shows that file as it is now. A `FileRef` shows that very version, which may belong to no chat. */
  openFile(file: string | FileRef, options?: OpenOptions): void;
};

export const FilesContext = createContext<PageFiles>({ files: [], openFile: () => {} });

export const useFiles = (): PageFiles => useContext(FilesContext);
