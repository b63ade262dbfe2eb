// Which of a chat's images a request carries. Each request sends them all again, so there is a limit.
import { type FileRef, type GivenFile, picturesOf } from "../protocol/files.ts";
import type { Span } from "./compaction.ts";

const MOST_PICTURES = 30;
const MOST_BYTES = 10_000_000;

/** As a share of the limit that they come closest to. */
function weightOf(images: GivenFile[]): number {
  const count = images.reduce((sum, given) => sum + picturesOf(given), 0);
  const bytes = images.reduce((sum, { file }) => sum + (file.pictures?.bytes ?? file.size), 0);
  return Math.max(count / MOST_PICTURES, bytes / MOST_BYTES);
}

/** The files of each message and of each step's results, in the order in which the model reads them. */
export const fileGroups = (spans: Span[]): GivenFile[][] =>
  spans.flatMap(({ run, from, to }) => [
    run.message.parts.filter((part) => part.type === "file"),
    ...run.steps
      .slice(from, to)
      .map(({ calls }) =>
        calls.flatMap(({ end }) => end?.files ?? []).flatMap((file) => (file.kind === "image" ? { file } : [])),
      ),
  ]);

/**
 * The newest ones. Leaving one out changes the start of the request, and with it the provider's cache. So at the limit
 * the older half goes at once, and nothing changes again until that room is used. The set holds the log's own objects:
 * an image that a tool shows again counts anew, and stays out of its old place.
 */
export function shownImages(spans: Span[]): Set<FileRef> {
  const shown: GivenFile[] = [];
  for (const group of fileGroups(spans)) {
    const added = group.filter((given) => picturesOf(given) > 0);
    shown.push(...added);
    if (added.length === 0 || weightOf(shown) <= 1) continue;
    while (shown.length > added.length && weightOf(shown) > 0.5) shown.shift();
    while (shown.length > 1 && weightOf(shown) > 1) shown.shift();
  }
  return new Set(shown.map(({ file }) => file));
}
