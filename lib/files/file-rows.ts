import { randomUUID } from "node:crypto";
import { files } from "../db/schema/files.ts";
import { isRefusal } from "../protocol/errors.ts";
import type { FileContent, FileRef } from "../protocol/files.ts";
import { cleanText } from "../util/text.ts";
import { type Judgement, judgeFile, UTF8_TEXT } from "./judge-file.ts";
import { decodeText } from "./text-encoding.ts";

export type FileRow = typeof files.$inferSelect;
export type NewFile = FileRef & Judgement & { data: Uint8Array };

export const REF_COLUMNS = {
  id: files.id,
  name: files.name,
  mediaType: files.mediaType,
  size: files.size,
  kind: files.kind,
};

export const refOf = ({ id, name, mediaType, size, kind }: FileRef): FileRef => ({ id, name, mediaType, size, kind });

/** One line, without the marks that would make "txt.exe" read backwards. */
export function cleanName(name: string | undefined): string {
  const line = cleanText((name ?? "").slice(0, 255)).replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, " ");
  return line.normalize().trim() || "file";
}

/** A string is text whatever it holds. Bytes are judged, and may be refused. */
export async function newFile(givenName: string | undefined, content: string | Uint8Array): Promise<NewFile> {
  const name = cleanName(givenName);
  const judgement = typeof content === "string" ? UTF8_TEXT : await judgeFile(name, content);
  const data = typeof content === "string" ? Buffer.from(content) : content;
  return { id: randomUUID(), name, size: data.length, data, ...judgement };
}

/** What a tool made is kept, even if nothing here can read it. */
export async function anyFile(name: string, content: string | Uint8Array): Promise<NewFile> {
  return newFile(name, content).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
    const data = Buffer.from(content);
    return {
      id: randomUUID(),
      name: cleanName(name),
      size: data.length,
      data,
      kind: "binary",
      mediaType: "application/octet-stream",
    };
  });
}

export async function contentOf(file: FileRow): Promise<FileContent> {
  if (file.kind === "image" || file.kind === "binary")
    return { kind: file.kind, data: file.data, mediaType: file.mediaType };
  return { kind: "text", text: file.extracted ?? (await decodeText(file.data, file.encoding ?? "utf-8")) };
}
