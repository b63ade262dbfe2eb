// Reading a version's text, and saving a new version.
import useSWRImmutable from "swr/immutable";
import { messageOf } from "../../protocol/errors.ts";
import { type FileRef, fileUrl, hasText } from "../../protocol/files.ts";
import { api, request, unreachable } from "../api.ts";
import { chatsApi, type Session } from "../chat/session.ts";
import type { Remote } from "../use-remote.ts";

/** In characters. The rest of a longer file is not even fetched. */
const LONGEST_TEXT = 2_000_000;

export type FileText = { text: string; isWhole: boolean };

export async function fetchText(id: string): Promise<FileText> {
  const reader = (await request(`${fileUrl(id)}?text=1`)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  while (reader && text.length <= LONGEST_TEXT) {
    const { done, value } = await reader.read().catch(() => Promise.reject(unreachable()));
    if (done) break;
    text += value;
  }
  void reader?.cancel();
  return { text: text.slice(0, LONGEST_TEXT), isWhole: text.length <= LONGEST_TEXT };
}

/** It has no value for a file without text. A version never changes, so it is fetched once. */
export function useFileText(file: FileRef | undefined): Remote<FileText> {
  const key = file && hasText(file) ? (["text", file.id] as const) : null;
  const { data, error, mutate } = useSWRImmutable(key, ([, id]) => fetchText(id));
  return { value: data, error: error && messageOf(error), reload: () => mutate() };
}

/** As an image's source, an SVG runs no script and loads nothing. */
export const svgUrl = (svg: string): string => `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`;

/** Refused unless the file's current version has the id `base`, or without one, unless there is no such file. */
export function saveFile(session: Session, name: string, content: BlobPart, base = "none"): Promise<FileRef> {
  const path = chatsApi(session, `/files?${new URLSearchParams({ name, base })}`);
  return api(path, { method: "PUT", body: new Blob([content]) });
}

export const versionsPath = (session: Session, name: string): string =>
  chatsApi(session, `/files/versions?${new URLSearchParams({ name })}`);
