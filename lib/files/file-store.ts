import { randomUUID } from "node:crypto";
import { and, desc, eq, inArray, isNull, sql } from "drizzle-orm";
import type { Database, Orm } from "../db/database.ts";
import { files } from "../db/schema/files.ts";
import { Refusal } from "../protocol/errors.ts";
import type { ChatFiles, FileInput, FileRef, FileStore } from "../protocol/files.ts";
import { anyFile, cleanName, contentOf, type FileRow, type NewFile, newFile, REF_COLUMNS, refOf } from "./file-rows.ts";

/** Long enough for a draft that waits over a holiday. */
const UNSENT_DAYS = 14;

export async function findFile(orm: Orm, userId: string, id: string): Promise<FileRow | undefined> {
  const [file] = await orm
    .select()
    .from(files)
    .where(and(eq(files.id, id), eq(files.userId, userId)));
  return file;
}

export async function upload(orm: Orm, userId: string, name: string | undefined, bytes: Uint8Array): Promise<FileRef> {
  const file = await newFile(name, bytes);
  await orm.insert(files).values({ ...file, userId });
  return refOf(file);
}

export async function sweepUploads(orm: Orm): Promise<void> {
  await orm.delete(files).where(sql`chat_id is null and created_at < now() - make_interval(days => ${UNSENT_DAYS})`);
}

/** Not through `fetch`, which takes seconds of the main thread over a large data URL. */
function bytesOfDataUrl(url: string, name: string): Uint8Array {
  const comma = url.indexOf(",");
  const broken = new Refusal("malformed", `“${name}” has a broken data URL.`);
  if (comma < 0) throw broken;
  const body = Buffer.from(url.slice(comma + 1))
    .toString("latin1")
    .replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  if (!/;\s*base64\s*$/i.test(url.slice(0, comma))) return Buffer.from(body, "latin1");
  if (/[^\w+/=\s-]/.test(body)) throw broken;
  return Buffer.from(body, "base64");
}

async function resolve(orm: Orm, userId: string, input: FileInput): Promise<{ ref: FileRef; toStore?: NewFile }> {
  const name = cleanName(input.filename);
  if (/^data:/i.test(input.url)) {
    const file = await newFile(name, bytesOfDataUrl(input.url, name));
    return { ref: refOf(file), toStore: file };
  }
  const id = /^(?:https?:\/\/[^/]+)?\/api\/files\/([\w-]{1,64})(?:\?|$)/.exec(input.url)?.[1];
  if (!id) throw new Refusal("malformed", `“${name}” needs a data URL, or the URL of an upload to /api/files.`);
  const file = await findFile(orm, userId, id);
  if (!file) throw new Refusal("not-found", `“${name}” is no longer on the server. Attach it again.`);
  if (file.chatId === null) return { ref: refOf(file) };
  // A file goes when its chat does, so one that is sent again becomes a file of its own.
  const ref = { ...refOf(file), id: randomUUID() };
  const { data, encoding, extracted } = file;
  return { ref, toStore: { ...ref, data, encoding: encoding ?? undefined, extracted: extracted ?? undefined } };
}

function filesOfChat(orm: Orm, chatId: string, userId: string): ChatFiles {
  const inChat = and(eq(files.chatId, chatId), eq(files.userId, userId));
  return {
    list: () =>
      orm
        .selectDistinctOn([files.name], REF_COLUMNS)
        .from(files)
        .where(inChat)
        .orderBy(files.name, desc(files.version)),

    async read(name) {
      const named = and(inChat, eq(files.name, cleanName(name)));
      const [file] = await orm.select().from(files).where(named).orderBy(desc(files.version)).limit(1);
      return file && contentOf(file);
    },

    async write(name, content) {
      const file = await anyFile(name, content);
      await orm.insert(files).values({ ...file, chatId, userId });
      return refOf(file);
    },
  };
}

export function fileStore({ orm }: Database): FileStore {
  return {
    async accept(userId, inputs) {
      const resolved = [];
      for (const input of inputs) resolved.push(await resolve(orm, userId, input));
      const rows = resolved.flatMap(({ toStore }) => (toStore ? [{ ...toStore, userId }] : []));
      if (rows.length > 0) await orm.insert(files).values(rows);
      return resolved.map(({ ref }) => ref);
    },

    async attach(chatId, refs) {
      if (refs.length === 0) return;
      const ids = refs.map((ref) => ref.id);
      // An upload may be older than what the agent has since written under its name. Sending it makes it current.
      await orm
        .update(files)
        .set({ chatId, version: sql`default` })
        .where(and(inArray(files.id, ids), isNull(files.chatId)));
    },

    async contents(ids) {
      const rows = ids.length > 0 ? await orm.select().from(files).where(inArray(files.id, ids)) : [];
      return new Map(await Promise.all(rows.map(async (file) => [file.id, await contentOf(file)] as const)));
    },

    ofChat: (chatId, userId) => filesOfChat(orm, chatId, userId),
  };
}
