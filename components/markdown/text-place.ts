import { createContext } from "react";
import { api } from "@/lib/client/api.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import { findFile, versionAt } from "@/lib/client/markdown/file-names.ts";
import type { FileRef, FileVersion } from "@/lib/protocol/files.ts";

/** Where in a chat a text stands. `written`: what its answer had written before it, newest first. */
export type TextPlace = { session: Session; startedAt: number; written: FileRef[] };

/** Absent outside an answer, as in a document in the panel. */
export const TextPlaceContext = createContext<TextPlace | undefined>(undefined);

async function versionsOf({ id, shared }: Session, name: string): Promise<FileVersion[]> {
  if (shared) return shared.versions.find((file) => file.name === name)?.versions ?? [];
  const query = new URLSearchParams({ name });
  return (await api<{ versions: FileVersion[] }>(`/api/chats/${id}/files/versions?${query}`)).versions;
}

/** A file as it was when the text was written, so that an old answer goes on showing what it spoke of. */
export async function fileAt(
  place: TextPlace | undefined,
  files: FileRef[],
  name: string,
): Promise<FileRef | undefined> {
  const current = findFile(files, name);
  if (!place) return current;
  const own = findFile(place.written, current?.name ?? name);
  if (own) return own;
  return versionAt(await versionsOf(place.session, current?.name ?? name.slice(0, 255)), place.startedAt) ?? current;
}

/** Changes whenever `fileAt` may give another file. */
export const fileKey = (place: TextPlace | undefined, files: FileRef[], name: string): unknown[] => [
  place?.session.id,
  place?.startedAt,
  name,
  (findFile(place?.written ?? [], name) ?? findFile(files, name))?.id,
];
