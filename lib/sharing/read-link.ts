// What a reader can do with a link: read it, open its files, and go on in a copy.
import { hash } from "node:crypto";
import { and, eq, getTableColumns, inArray } from "drizzle-orm";
import type { CoreServices } from "../capability.ts";
import { withAdopted } from "../chats/import/adopt-files.ts";
import type { ImportedChat } from "../chats/import/imported-chat.ts";
import { storeChat } from "../chats/import/store-chat.ts";
import type { Database, Orm } from "../db/database.ts";
import { files } from "../db/schema/files.ts";
import { imports } from "../db/schema/imports.ts";
import { shares } from "../db/schema/shares.ts";
import { type FileRow, findFiles, loadFile, refOf } from "../files/file-rows.ts";
import { currentFiles, foldFiles } from "../log/files.ts";
import { foldRun } from "../log/run.ts";
import { allCalls } from "../log/sub-agents.ts";
import { toAnswer, toMessages } from "../log/transcript.ts";
import { markExposed } from "../memory/exposure.ts";
import { Refusal } from "../protocol/errors.ts";
import type { SharedChat } from "../protocol/sharing.ts";
import { type Copy, rulesIn } from "./links.ts";

const { runs: _runs, ...SMALL_COLUMNS } = getTableColumns(shares);
export type OpenLink = Omit<typeof shares.$inferSelect, "runs">;

const closed = (why: string): Refusal => new Refusal("not-found", why);
const revoked = (): Refusal => closed("This link has been revoked by the person who shared it.");
export const noSuchLink = (): Refusal =>
  closed("There is no such link. Its chat may have been deleted, or a part of the address is missing.");

/** Refuses a link that is closed, and a reader who would have to sign in. Nothing of it is cached. */
export async function openLink(
  { database, documents, accounts }: CoreServices,
  id: string,
  isSignedIn: boolean,
): Promise<OpenLink> {
  const [link] = await database.orm.select(SMALL_COLUMNS).from(shares).where(eq(shares.id, id));
  if (!link) throw noSuchLink();
  if (link.digest === null) throw revoked();
  // That someone is suspended is not for every reader to know.
  if ((await accounts.people.find(link.userId))?.suspended) throw closed("This link is closed for now.");
  if (link.public && !(await rulesIn(documents)).allowPublic)
    throw closed("This link is closed, because an administrator has switched off public links.");
  if (!link.public && !isSignedIn) throw new Refusal("signed-out", "Sign in to read this chat.");
  return link;
}

export async function storedCopy(orm: Orm, { id, title, fileIds }: OpenLink): Promise<Copy> {
  const [{ runs } = {}] = await orm.select({ runs: shares.runs }).from(shares).where(eq(shares.id, id));
  if (!runs) throw revoked();
  return { title, fileIds, runs };
}

const filesOf = (orm: Orm, { fileIds }: Copy): Promise<FileRow[]> => findFiles(orm, inArray(files.id, fileIds));

/** `idOf` gives the id by which the page is to ask for a file. */
export async function viewOf(orm: Orm, copy: Copy, idOf: (fileId: string) => string): Promise<SharedChat> {
  const rows = await filesOf(orm, copy);
  const refs = new Map(rows.map((row) => [row.id, { ...refOf(row), id: idOf(row.id) }]));
  const runs = copy.runs.map(({ id, events }) =>
    foldRun(
      id,
      events.flatMap((event) => withAdopted(event, refs) ?? []),
    ),
  );
  const onEveryBranch = rows
    .filter((row) => !row.followsBranch)
    .map((row) => ({ file: { ...refOf(row), id: idOf(row.id) }, at: row.createdAt.getTime() }));
  const history = foldFiles(onEveryBranch, runs);
  const children = runs.flatMap(allCalls).flatMap(({ child }) => child ?? []);
  return {
    title: copy.title,
    messages: runs.flatMap(toMessages),
    subAgents: Object.fromEntries(children.map((child) => [child.id, toAnswer(child)])),
    files: currentFiles(history),
    versions: [...history.versions].map(([name, versions]) => ({ name, versions })),
  };
}

/** Returns the id of the reader's chat. They have one for each link, until they delete it. */
export async function copyForReader(database: Database, userId: string, link: OpenLink): Promise<string> {
  const { orm } = database;
  const copy = await storedCopy(orm, link);
  const now = new Date();
  const chat: ImportedChat = {
    // The reader's export names it, and must not hand the link on.
    origin: `shared:${hash("sha256", link.id)}`,
    row: { title: copy.title, titled: true, createdAt: now, updatedAt: now },
    runs: copy.runs.map((run, at) => ({ ...run, parent: copy.runs[at - 1]?.id, at: run.events[0]?.at ?? 0 })),
    head: copy.runs.at(-1)?.id,
    files: (await filesOf(orm, copy)).map((row) => ({
      id: row.id,
      load: async () => ({ ...(await loadFile(orm, row)), followsBranch: row.followsBranch }),
    })),
  };
  await storeChat(database, userId, chat, () => {
    throw closed("The chat was deleted while it was being copied.");
  });
  const [stored] = await orm
    .select()
    .from(imports)
    .where(and(eq(imports.userId, userId), eq(imports.origin, chat.origin)));
  if (!stored) throw new Refusal("conflict", "Your copy has just been deleted. Try again.");
  await markExposed(orm, stored.chatId, "copied");
  return stored.chatId;
}
