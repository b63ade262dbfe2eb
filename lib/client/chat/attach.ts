import { messageOf } from "../../protocol/errors.ts";
import type { FileRef } from "../../protocol/files.ts";
import { api, hasStatus } from "../api.ts";
import { formatBytes } from "../format.ts";
import { newId } from "../ids.ts";
import { shrinkImage } from "../shrink-image.ts";
import { patch } from "../store.ts";
import { LARGEST_BYTES } from "../upload.ts";
import { type Session, type Upload, update } from "./session.ts";

/** Moves stored files into the draft in the order in which they were chosen, whichever was quicker. */
function setUploads(session: Session, uploads: Upload[]): void {
  const slowest = uploads.findIndex(({ stored, problem }) => !stored && !problem);
  const done = (slowest < 0 ? uploads : uploads.slice(0, slowest)).filter(({ stored }) => stored);
  const files = done.flatMap(({ stored }) => stored ?? []);
  if (files.length > 0) patch(session.draft, { files: [...session.draft.get().files, ...files] });
  update(session, { uploads: uploads.filter((upload) => !done.includes(upload)) });
}

/** A message that waited for the file is not sent without it. */
export function dropUpload(session: Session, id: string): void {
  update(session, { sendWhenReady: false, problem: undefined });
  setUploads(
    session,
    session.state.get().uploads.filter((upload) => upload.id !== id),
  );
}

async function upload(original: File): Promise<FileRef> {
  // A dropped folder looks like a file until it is read.
  await original
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => Promise.reject(new Error(`“${original.name}” can't be read. If it is a folder, attach its files.`)));
  const file = await shrinkImage(original, LARGEST_BYTES);
  const tooLarge = new Error(`“${file.name}” is too large at ${formatBytes(file.size)}. Attach a part of it.`);
  if (file.size > LARGEST_BYTES) throw tooLarge;
  return api<FileRef>(`/api/files?${new URLSearchParams({ name: file.name })}`, { body: file }).catch((error) => {
    throw hasStatus(error, 413) ? tooLarge : error;
  });
}

/** A file is uploaded at once, so that one which cannot be used says why before the message is sent. */
export async function attach(session: Session, file: File): Promise<void> {
  const pending = { id: newId(), name: file.name };
  const uploads = () => session.state.get().uploads;
  update(session, { uploads: [...uploads(), pending] });
  const outcome = await upload(file).then(
    (stored) => ({ stored }),
    (error: unknown) => ({ problem: messageOf(error) }),
  );
  setUploads(
    session,
    uploads().map((other) => (other === pending ? { ...pending, ...outcome } : other)),
  );
}
