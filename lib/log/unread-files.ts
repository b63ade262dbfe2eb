import type { GivenFile } from "../protocol/files.ts";

const named = (files: GivenFile[]): string => files.map(({ file }) => `“${file.name}”`).join(", ");

/** Tells the person what of their attachments a model could not read, for want of tools or of sight. */
export function unreadWarnings(files: GivenFile[], lacks: { tools: boolean; sight: boolean }): string[] {
  const cut = files.filter(({ abridged }) => abridged?.characters !== undefined && (lacks.tools || !abridged.outline));
  const scans = lacks.sight ? files.filter(({ file }) => file.pictures?.pages) : [];
  return [
    cut.length > 0 && `The model has no tool to read files with, so it got only the start of ${named(cut)}.`,
    scans.length > 0 && `The model could not read the scanned pages of ${named(scans)}. Choose one that sees images.`,
  ].filter((warning) => warning !== false);
}
