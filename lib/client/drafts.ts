import type { FileRef } from "../protocol/files.ts";

/** A message that has not been sent. */
export type Draft = { text: string; files: FileRef[] };

export const EMPTY_DRAFT: Draft = { text: "", files: [] };
const PREFIX = "saywhen:draft:";

let owner = "";
/** People who share a browser do not see each other's drafts. */
export function keepDraftsFor(userId: string): void {
  owner = userId;
}

// Storage may be full or switched off. A draft then lasts as long as the tab.
export function readDraft(key: string): Draft {
  try {
    return { ...EMPTY_DRAFT, ...JSON.parse(localStorage.getItem(`${PREFIX}${owner}:${key}`) ?? "{}") };
  } catch {
    return EMPTY_DRAFT;
  }
}

export function saveDraft(key: string, draft: Draft): void {
  try {
    if (draft.text || draft.files.length > 0) localStorage.setItem(`${PREFIX}${owner}:${key}`, JSON.stringify(draft));
    else localStorage.removeItem(`${PREFIX}${owner}:${key}`);
  } catch {}
}

/** On signing out. */
export function forgetDrafts(): void {
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) localStorage.removeItem(key);
  } catch {}
}

export function joinDrafts(drafts: Draft[]): Draft {
  const texts = drafts.map(({ text }) => text).filter((text) => text.trim());
  const files = new Map(drafts.flatMap(({ files }) => files).map((file) => [file.id, file]));
  return { text: texts.join("\n\n"), files: [...files.values()] };
}
