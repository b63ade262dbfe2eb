// A person's edits of files, until they are saved or discarded. They outlast the panel, the branch and a reload.
import { useEffect } from "react";
import { leftBehind, saveUnsent, takeLatestUnsent, unsentNames } from "../drafts.ts";
import { createStore } from "../store.ts";
import { useStore } from "../use-store.ts";

/** `base` is the id of the version that it began from. `isKept` is false if the browser would not store it. */
export type UnsavedEdit = { text: string; base?: string; isKept?: boolean };

const edits = createStore<Record<string, UnsavedEdit | undefined>>({});

const prefixOf = (chatId: string): string => `${chatId}#file:`;
const keyOf = (chatId: string, name: string): string => prefixOf(chatId) + encodeURIComponent(name);

function keep(key: string, edit: UnsavedEdit | undefined): void {
  const isKept = saveUnsent(key, { text: edit ? JSON.stringify(edit) : "", files: [] });
  edits.set({ ...edits.get(), [key]: edit && { ...edit, isKept } });
}

/** Takes over what closed tabs left. A second edit of one file stays stored until the first is done with. */
function adopt(chatId: string): void {
  for (const key of unsentNames(prefixOf(chatId))) {
    const left = edits.get()[key] ? undefined : takeLatestUnsent(key);
    if (left) keep(key, JSON.parse(left.text));
  }
}

export const editOf = (chatId: string, name: string): UnsavedEdit | undefined => edits.get()[keyOf(chatId, name)];

export function setEdit(chatId: string, name: string, edit: UnsavedEdit | undefined): void {
  keep(keyOf(chatId, name), edit);
}

/** By file name. */
export function useUnsavedEdits(chatId: string): Map<string, UnsavedEdit> {
  useEffect(() => {
    adopt(chatId);
    return leftBehind.subscribe(() => adopt(chatId));
  }, [chatId]);
  const prefix = prefixOf(chatId);
  return new Map(
    Object.entries(useStore(edits)).flatMap(([key, edit]) =>
      edit && key.startsWith(prefix) ? [[decodeURIComponent(key.slice(prefix.length)), edit]] : [],
    ),
  );
}

globalThis.addEventListener?.("beforeunload", (event) => {
  if (Object.values(edits.get()).some((edit) => edit && !edit.isKept)) event.preventDefault();
});
