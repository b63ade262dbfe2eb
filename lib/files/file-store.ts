import { and, desc, eq, inArray, sql } from "drizzle-orm";
import type { Database, Orm } from "../db/database.ts";
import { files } from "../db/schema/files.ts";
import type { ChatFiles, FileRef, FileStore } from "../protocol/files.ts";
import { cleanName } from "../util/file-names.ts";
import { cleanText } from "../util/text.ts";
import type { Claim } from "../workers/turns.ts";
import { acceptFiles } from "./accept-files.ts";
import { bytesOf, FILE_COLUMNS, findFiles, piecesOf, refOf, storeFile, textOf } from "./file-rows.ts";
import { modelFiles } from "./model-files.ts";
import { anyFile, claimOf, newFile } from "./new-file.ts";

/** Long enough for a draft that waits over a holiday. */
const UNSENT_DAYS = 14;

export async function upload(
  database: Database,
  name: string | undefined,
  bytes: Uint8Array,
  claim: Claim,
): Promise<FileRef> {
  await database.requireRoom(bytes.length);
  return storeFile(database.orm, claim.userId, await newFile(name, bytes, claim), claim.signal);
}

export async function sweepUploads(orm: Orm): Promise<void> {
  await orm.delete(files).where(sql`chat_id is null and created_at < now() - make_interval(days => ${UNSENT_DAYS})`);
}

function filesOfChat(orm: Orm, chatId: string, claim: Claim): ChatFiles {
  const inChat = and(eq(files.chatId, chatId), eq(files.userId, claim.userId));
  return {
    async list() {
      const current = orm.selectDistinctOn([files.name], FILE_COLUMNS).from(files).where(inChat);
      return (await current.orderBy(files.name, desc(files.version))).map(refOf);
    },

    async read(name) {
      // The first release let some direction marks into names.
      const named = inArray(files.name, [cleanName(name), cleanText(name)]);
      const file = (await findFiles(orm, and(inChat, named))).at(-1);
      if (!file) return undefined;
      const { kind, mediaType } = file;
      if (kind === "image" || kind === "binary") return { kind, mediaType, data: await bytesOf(orm, file) };
      return { kind: "text", text: await textOf(orm, file) };
    },

    async bytes(name) {
      const file = (await findFiles(orm, and(inChat, eq(files.name, cleanName(name))))).at(-1);
      return file && piecesOf(orm, file);
    },

    async writeAll(writes) {
      const refs: FileRef[] = [];
      for (const { name, content } of writes)
        refs.push(await storeFile(orm, claim.userId, await anyFile(name, content, claim)));
      const ids = refs.map(({ id }) => id);
      await orm.update(files).set({ chatId, version: sql`default` }).where(inArray(files.id, ids));
      return refs;
    },

    async write(name, content) {
      const ref = await storeFile(orm, claim.userId, await anyFile(name, content, claim));
      await orm.update(files).set({ chatId, version: sql`default` }).where(eq(files.id, ref.id));
      return ref;
    },
  };
}

export function fileStore(database: Database): FileStore {
  const { orm } = database;
  return {
    accept: (userId, inputs, { chatId, signal } = {}) => acceptFiles(database, inputs, claimOf(userId, signal), chatId),
    contents: modelFiles(orm),
    ofChat: (chatId, userId, signal) => filesOfChat(orm, chatId, claimOf(userId, signal)),
  };
}
