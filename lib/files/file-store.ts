import { and, eq, or, sql } from "drizzle-orm";
import type { Database, Orm } from "../db/database.ts";
import { chats } from "../db/schema/chats.ts";
import { files } from "../db/schema/files.ts";
import type { FileRef, FileStore, StoredFiles } from "../protocol/files.ts";
import { cleanName } from "../util/file-names.ts";
import type { Claim } from "../workers/turns.ts";
import { abridgeFiles } from "./abridge.ts";
import { acceptFiles } from "./accept-files.ts";
import { bytesOf, type FileRow, findFiles, noSuchFile, piecesOf, refOf, storeFile, textOf } from "./file-rows.ts";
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
  const isOld = sql`created_at < now() - make_interval(days => ${UNSENT_DAYS})`;
  await orm.delete(files).where(sql`chat_id is null and project_id is null and ${isOld}`);
}

function filesOfChat(database: Database, chatId: string, claim: Claim): StoredFiles {
  const { orm } = database;
  const inChat = and(eq(files.chatId, chatId), eq(files.userId, claim.userId));
  const project = orm.select({ id: chats.projectId }).from(chats).where(eq(chats.id, chatId));
  const inProject = and(eq(files.projectId, project), eq(files.userId, claim.userId));

  async function rowOf(id: string): Promise<FileRow> {
    const [file] = await findFiles(orm, and(or(inChat, inProject), eq(files.id, id)));
    if (!file) throw noSuchFile();
    return file;
  }

  return {
    async shared() {
      const rows = await findFiles(orm, and(inChat, eq(files.followsBranch, false)));
      return rows.map((row) => ({ file: refOf(row), at: row.createdAt.getTime() }));
    },

    async ofProject(name) {
      const isNamed = name === undefined ? undefined : eq(files.name, cleanName(name));
      return (await findFiles(orm, and(inProject, isNamed))).map(refOf);
    },

    async read(id) {
      const file = await rowOf(id);
      const { kind, mediaType } = file;
      if (kind === "image" || kind === "binary") return { kind, mediaType, data: await bytesOf(orm, file) };
      return { kind: "text", text: await textOf(orm, file) };
    },

    async *bytes(id) {
      yield* piecesOf(orm, await rowOf(id));
    },

    async add({ name, content }) {
      await database.requireRoom(content.length);
      const ref = await storeFile(orm, claim.userId, await anyFile(name, content, claim), claim.signal);
      await orm.update(files).set({ chatId, followsBranch: true }).where(eq(files.id, ref.id));
      return ref;
    },
  };
}

export function fileStore(database: Database): FileStore {
  const { orm } = database;
  return {
    accept: (userId, inputs, { chatId, signal } = {}) => acceptFiles(database, inputs, claimOf(userId, signal), chatId),
    abridge: (userId, refs, allowance, signal) => abridgeFiles(orm, refs, allowance, claimOf(userId, signal)),
    contents: modelFiles(orm),
    ofChat: (chatId, userId, signal) => filesOfChat(database, chatId, claimOf(userId, signal)),
  };
}
