import { mutate } from "swr";
import type { ImportReport, ImportUpdate } from "../protocol/chats.ts";
import type { ErrorBody } from "../protocol/errors.ts";
import { refreshChats } from "./chat-list.ts";
import { createStore } from "./store.ts";
import { sendFile } from "./upload.ts";

export type ImportState =
  | { phase: "idle" }
  | { phase: "uploading" | "importing"; name: string; fraction: number; chats: number; cancel(): void }
  | { phase: "done"; report: ImportReport }
  | { phase: "cancelled" }
  | { phase: "failed"; message: string };

/** Above the page, so that an import goes on while its owner reads a chat. */
export const importState = createStore<ImportState>({ phase: "idle" });

const BROKE_OFF =
  "The connection broke off. Check it, and choose the file again: chats that arrived already will not be copied.";

function refusalOf({ responseText, status }: XMLHttpRequest): string {
  try {
    return (JSON.parse(responseText) as ErrorBody).error.message;
  } catch {
    return status === 413
      ? "The file is larger than the proxy in front of Saywhen accepts. Unpack it and import its conversations.json."
      : `The server answered with status ${status}. Try again.`;
  }
}

/** The last line that has arrived whole. */
function latestUpdate({ responseText: text, status }: XMLHttpRequest): ImportUpdate | undefined {
  const end = status === 200 ? text.lastIndexOf("\n") : -1;
  return end > 0 ? JSON.parse(text.slice(text.lastIndexOf("\n", end - 1) + 1, end)) : undefined;
}

export function importChats(file: File): void {
  const request = new XMLHttpRequest();
  const show = (phase: "uploading" | "importing", fraction: number, chats = 0): void =>
    importState.set({ phase, fraction, chats, name: file.name, cancel: () => request.abort() });

  request.upload.onprogress = ({ loaded, total }) =>
    loaded < total ? show("uploading", loaded / total) : show("importing", 0);
  request.onprogress = () => {
    const update = latestUpdate(request);
    if (update?.type === "progress") show("importing", update.fraction, update.chats);
  };
  request.onload = () => {
    const update = latestUpdate(request);
    if (update?.type === "report") importState.set({ phase: "done", report: update.report });
    else importState.set({ phase: "failed", message: request.status === 200 ? BROKE_OFF : refusalOf(request) });
  };
  request.onerror = () => importState.set({ phase: "failed", message: BROKE_OFF });
  request.onabort = () => importState.set({ phase: "cancelled" });
  request.onloadend = () => {
    refreshChats({ dropOlder: true });
    // An export may have brought preferences.
    for (const path of ["/api/me", "/api/models"]) mutate(path);
  };

  show("uploading", 0);
  sendFile(request, "/api/import", file);
}
