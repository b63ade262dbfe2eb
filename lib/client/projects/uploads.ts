// Files on their way into projects. They live above the page, so that they go on while their owner reads a chat.
import pLimit from "p-limit";
import { messageOf } from "../../protocol/errors.ts";
import type { ProjectFile } from "../../protocol/projects.ts";
import { formatBytes } from "../format.ts";
import { errorOf, unreachable } from "../http.ts";
import { newId } from "../ids.ts";
import { createStore } from "../store.ts";
import { LARGEST_BYTES, sendFile } from "../upload.ts";
import { byName, type ChosenFile } from "./chosen-files.ts";
import { filesUrl, showFile } from "./files.ts";

/** Of a browser's six connections, streams may hold three, and Stop needs one. */
const inTurn = pLimit(2);

export type Upload = ChosenFile & {
  id: string;
  projectId: string;
  /** How much has been sent. Absent while it waits for its turn. */
  fraction?: number;
  problem?: string;
  cancelling: AbortController;
};

/** One that has arrived, or was cancelled, is no longer here. */
export const uploads = createStore<Upload[]>([]);

function change(id: string, changes: Partial<Upload>): void {
  uploads.set(uploads.get().map((upload) => (upload.id === id ? { ...upload, ...changes } : upload)));
}

/** Cancels those that are on their way, and forgets those that failed. */
export function dropUploads(dropped: Upload[]): void {
  const ids = new Set(dropped.map(({ id }) => id));
  uploads.set(uploads.get().filter(({ id }) => !ids.has(id)));
  for (const { cancelling } of dropped) cancelling.abort();
}

async function open({ read }: Upload): Promise<File> {
  try {
    const file = await read();
    // Sending a file that cannot be read would look like a broken connection.
    await file.slice(0, 1).arrayBuffer();
    return file;
  } catch {
    throw new Error(
      "The browser can't read it. It may have been moved or changed, or you may lack the right to open it.",
    );
  }
}

async function send(upload: Upload): Promise<ProjectFile> {
  const { id, projectId, name, cancelling } = upload;
  const file = await open(upload);
  cancelling.signal.throwIfAborted();
  if (file.size > LARGEST_BYTES) throw new Error(`It is too large at ${formatBytes(file.size)}. Add it in parts.`);
  change(id, { fraction: 0 });
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => change(id, { fraction: loaded / total });
    request.onloadend = () => {
      if (request.status === 200 || request.status === 201) resolve(request.response);
      else reject(request.status === 0 ? unreachable() : errorOf(request.status, request.response));
    };
    request.responseType = "json";
    cancelling.signal.addEventListener("abort", () => request.abort());
    sendFile(request, `${filesUrl(projectId)}?${new URLSearchParams({ name })}`, file);
  });
}

async function carryOut(upload: Upload): Promise<void> {
  if (upload.cancelling.signal.aborted) return;
  try {
    await showFile(upload.projectId, await send(upload));
    dropUploads([upload]);
  } catch (error) {
    // Its row has its name already.
    change(upload.id, { problem: messageOf(error).replace(`“${upload.name}” `, "It ") });
  }
}

/** Each takes the place of an upload of the same name, so this also tries failed ones again. */
export function addFiles(projectId: string, files: ChosenFile[]): void {
  const names = new Set(files.map(({ name }) => name));
  dropUploads(uploads.get().filter((upload) => upload.projectId === projectId && names.has(upload.name)));
  const added = files.toSorted(byName).map(({ name, read }) => ({
    id: newId(),
    projectId,
    name,
    read,
    cancelling: new AbortController(),
  }));
  uploads.set([...uploads.get(), ...added]);
  void inTurn.map(added, carryOut);
}

// Closing the tab would lose the rest, so the browser asks first.
globalThis.addEventListener?.("beforeunload", (event) => {
  if (uploads.get().some(({ problem }) => !problem)) event.preventDefault();
});
