// The names under which a tool's files are kept.
import { posix } from "node:path";
import { unescape as decodePercent } from "node:querystring";
import mime from "mime";
import pLimit, { type LimitFunction } from "p-limit";
import type { FileRef } from "../../protocol/files.ts";
import type { ToolContext } from "../tool.ts";

/** A run's calls share its signal. They may run side by side, so they take turns at choosing a free name. */
const turns = new WeakMap<AbortSignal, LimitFunction>();

/** The end of a resource's address, if that is a file's name. The host of a web address is none. */
export function fileNameIn(uri: string): string | undefined {
  const path = uri.replace(/^https?:\/\/[^/]*|[?#].*$/gis, "");
  const last = decodePercent(path).split(/[\\/]/).at(-1) ?? "";
  // The store would change any other name, perhaps into one that is taken.
  const name = last
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, "")
    .slice(-200)
    .toWellFormed()
    .normalize()
    .trim();
  return /\.[a-z0-9]*[a-z][a-z0-9]*$/i.test(name) ? name : undefined;
}

export const nameForType = (stem: string, mediaType = ""): string => `${stem}.${mime.getExtension(mediaType) ?? "bin"}`;

/** A second `report.xlsx` becomes `report (2).xlsx`. */
export function keepFile({ files, signal }: ToolContext, name: string, content: string | Uint8Array): Promise<FileRef> {
  const inTurn = turns.get(signal) ?? pLimit(1);
  turns.set(signal, inTurn);
  return inTurn(async () => {
    const taken = new Set((await files.list()).map((file) => file.name));
    const { name: stem, ext } = posix.parse(name);
    let free = name;
    for (let copy = 2; taken.has(free); copy++) free = `${stem} (${copy})${ext}`;
    return files.write(free, content, { isResult: true });
  });
}
