// Which file of the chat an address means, in the ways that models write one.
import type { FileRef, FileVersion } from "../../protocol/files.ts";

/** Other apps keep a chat's files there, and models have learned it. */
const THEIR_FOLDER = /^(?:(?:sandbox|attachment):\/*)?(?:\/?mnt\/data\/|\.?\/)?/i;

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The name in an address. Nothing if it leads to a site, or to a place in the text. */
export function nameIn(address: string): string | undefined {
  const path = address.replace(THEIR_FOLDER, "");
  return /^([a-z][a-z\d+.-]*:(?! )|[/#]|www\.|$)/i.test(path) ? undefined : decoded(path).normalize();
}

/** By the name itself, or else without a "#part" or a folder, and in any case of letters. */
export function findFile(files: FileRef[], name: string): FileRef | undefined {
  const bare = name.replace(/[#?][^.]*$/, "");
  for (const wanted of [name, bare, bare.replace(/^.*\//, "")]) {
    const file =
      files.find((file) => file.name === wanted) ??
      files.find((file) => file.name.toLowerCase() === wanted.toLowerCase());
    if (file) return file;
  }
}

/** "report.pdf", and neither "src/index.ts" nor "example.com", which nobody would look for in the chat. */
export const looksLikeFile = (name: string): boolean => /^[^/]+\.(?!(com|org|net|io|dev)$)[a-z]\w{0,7}$/i.test(name);

/** The version that a run began with. If there was none, the first that came later. */
export function versionAt(versions: FileVersion[], startedAt: number): FileRef | undefined {
  const then = versions.findLast(({ at }) => at <= startedAt)?.file;
  return then ?? versions.find(({ at, file }) => file && at > startedAt)?.file;
}
