// The files of a message.
import { randomUUID } from "node:crypto";
import { and, eq } from "drizzle-orm";
import type { Database, Orm } from "../db/database.ts";
import { files } from "../db/schema/files.ts";
import { Refusal } from "../protocol/errors.ts";
import type { FileInput, FileRef } from "../protocol/files.ts";
import { cleanName, freeName } from "../util/file-names.ts";
import { runInWorker } from "../workers/pool.ts";
import type { Claim } from "../workers/turns.ts";
import { type FileRow, findFile, findFiles, loadFile, refOf, storeFile } from "./file-rows.ts";
import { type NewFile, newFile } from "./new-file.ts";
import { unusable } from "./readers/reading.ts";

async function resolve(orm: Orm, { url, filename }: FileInput, claim: Claim): Promise<NewFile | FileRow> {
  const name = cleanName(filename);
  if (/^data:/i.test(url)) {
    const bytes = await runInWorker<Uint8Array | undefined>("data-url", url, { ...claim, seconds: 60 });
    if (!bytes) throw unusable(name, "has a broken data URL.");
    return newFile(name, bytes, claim);
  }
  const id = /^(?:https?:\/\/[^/]+)?\/api\/files\/([\w-]{1,64})(?:\?|$)/.exec(url)?.[1];
  if (!id) throw unusable(name, "needs a data URL, or the URL of an upload to /api/files.");
  const file = await findFile(orm, claim.userId, id);
  if (!file) throw new Refusal("not-found", `“${name}” is no longer on the server. Attach it again.`);
  return file;
}

async function keep(database: Database, file: NewFile | FileRow, name: string, claim: Claim): Promise<FileRef> {
  const { orm } = database;
  if ("data" in file || file.chatId !== null || file.projectId !== null) {
    await database.requireRoom(file.size);
    // A file goes when its chat or project does, so one that is sent again becomes a file of its own.
    const whole = "data" in file ? file : await loadFile(orm, file);
    return storeFile(orm, claim.userId, { ...whole, name, id: randomUUID() }, claim.signal);
  }
  if (name !== file.name) await orm.update(files).set({ name }).where(eq(files.id, file.id));
  return refOf({ ...file, name });
}

/**
 * No two files of a message have one name. A document under a name that the chat has is its new version, but a picture
 * is another picture: browsers call everything that is pasted "image.png".
 */
export async function acceptFiles(
  database: Database,
  inputs: FileInput[],
  claim: Claim,
  chatId?: string,
): Promise<FileRef[]> {
  const { orm } = database;
  const resolved: (NewFile | FileRow)[] = [];
  for (const input of inputs) resolved.push(await resolve(orm, input, claim));
  const held = chatId ? await findFiles(orm, and(eq(files.chatId, chatId), eq(files.userId, claim.userId))) : [];
  const refs: FileRef[] = [];
  for (const file of resolved) {
    const isNewPicture = file.kind === "image" && !held.some(({ id }) => id === file.id);
    const taken = [...refs, ...(isNewPicture ? held : [])].map(({ name }) => name);
    refs.push(
      refs.find(({ id }) => id === file.id) ?? (await keep(database, file, freeName(file.name, new Set(taken)), claim)),
    );
  }
  return refs;
}
