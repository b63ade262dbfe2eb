import { randomUUID } from "node:crypto";
import { and, eq, sql } from "drizzle-orm";
import type { Database, Orm } from "../../db/database.ts";
import { isUniqueViolation } from "../../db/errors.ts";
import { chats, runs } from "../../db/schema/chats.ts";
import { imports } from "../../db/schema/imports.ts";
import { fileEventNumbers } from "../../log/files.ts";
import { statusAfter } from "../../log/run.ts";
import { markExposed } from "../../memory/exposure.ts";
import { isActive, type RunStatus } from "../../protocol/receipt.ts";
import { cleanTitle, findChat } from "../change-chat.ts";
import { nativeOrigin } from "../chat-origin.ts";
import { type Adopted, adoptFiles, attachAdopted, withAdopted } from "./adopt-files.ts";
import type { ImportedChat, ImportedRun, LeaveOut } from "./imported-chat.ts";
import { appendLaterEdits, findLaterEdits } from "./later-edits.ts";

export type Stored = "added" | "updated" | "unchanged" | "busy";

type Target = { userId: string; chatId: string; isNew: boolean };
type TreeNode = { key: string; id: string; parentKey: string | null; createdAt: Date };

/** The embedded database does one thing at a time, so every stream waits for as long as a statement takes. */
const RUNS_PER_BATCH = 50;
const CHARACTERS_PER_BATCH = 250_000;

type Batch = { runs: ImportedRun[]; characters: number };

function batchesOf(added: ImportedRun[]): Batch[] {
  const batches: Batch[] = [];
  for (const run of added) {
    const last = batches.at(-1);
    const characters = JSON.stringify(run.events).length;
    if (last && last.runs.length < RUNS_PER_BATCH && last.characters + characters <= CHARACTERS_PER_BATCH) {
      last.runs.push(run);
      last.characters += characters;
    } else batches.push({ runs: [run], characters });
  }
  return batches;
}

async function findTarget(orm: Orm, userId: string, { origin, id }: ImportedChat): Promise<Target> {
  const [earlier] = await orm
    .select()
    .from(imports)
    .where(and(eq(imports.userId, userId), eq(imports.origin, origin)));
  if (earlier) return { userId, chatId: earlier.chatId, isNew: false };
  const firstId = /^saywhen:(.+):\d+$/.exec(origin)?.[1];
  const original = firstId ? await findChat(orm, firstId) : undefined;
  if (original?.userId === userId && nativeOrigin(original) === origin)
    return { userId, chatId: original.id, isNew: false };
  return { userId, chatId: id && !(await findChat(orm, id)) ? id : randomUUID(), isNew: true };
}

const treeOf = (orm: Orm, chatId: string): Promise<(TreeNode & { status: RunStatus; kind: string })[]> => {
  const { key, id, parentKey, createdAt, status, kind } = runs;
  return orm.select({ key, id, parentKey, createdAt, status, kind }).from(runs).where(eq(runs.chatId, chatId));
};

function lacking(chat: ImportedChat, tree: TreeNode[]): ImportedRun[] {
  const known = new Set(tree.map(({ id }) => id));
  return chat.runs.filter(({ id }) => !known.has(id));
}

/** `keys` has the key of each run so far, by its id, and gains those of these. */
async function insertRuns(
  tx: Orm,
  chatId: string,
  added: ImportedRun[],
  keys: Map<string, string>,
  adopted: Adopted,
): Promise<TreeNode[]> {
  const rows = added.map(({ id, parent, at, leftAt, events: exported }) => {
    const events = exported.flatMap((event) => withAdopted(event, adopted) ?? []);
    const key = randomUUID();
    keys.set(id, key);
    const status = events.reduce(statusAfter, "running");
    const row = { key, chatId, id, parentKey: keys.get(parent ?? "") ?? null, status, length: events.length };
    return {
      ...row,
      createdAt: new Date(at),
      leftAt: leftAt ? new Date(leftAt) : null,
      fileEvents: fileEventNumbers(events),
      events,
    };
  });
  // JSON's operators fail on NUL and lone surrogates, so each event travels as a string.
  const events = rows.flatMap(({ key, events }) =>
    events.map((event, seq) => ({ key, seq, data: JSON.stringify(event) })),
  );
  await tx.insert(runs).values(rows);
  await tx.execute(sql`insert into events (run_key, seq, data) select key, seq, data::json
    from json_to_recordset(${JSON.stringify(events)}::json) as event(key uuid, seq int, data text)`);
  return rows;
}

/** The head is always a leaf: the newest one below `from`, or without that, the newest of all. */
function headOf(tree: TreeNode[], from: string | undefined): string | undefined {
  const oldestFirst = tree.toSorted((a, b) => a.createdAt.getTime() - b.createdAt.getTime());
  const newestChild = new Map(oldestFirst.map((run) => [run.parentKey, run.key]));
  let head = from ?? oldestFirst.at(-1)?.key;
  while (head && newestChild.has(head)) head = newestChild.get(head);
  return head;
}

async function insertChat(tx: Orm, { userId, chatId }: Target, { row, origin }: ImportedChat): Promise<void> {
  await tx.insert(chats).values({ ...row, title: cleanTitle(row.title), id: chatId, userId });
  await tx.insert(imports).values({ chatId, userId, origin });
}

async function write(tx: Orm, target: Target, chat: ImportedChat, adopted: Adopted): Promise<Stored> {
  const { userId, chatId, isNew } = target;
  if (isNew) await insertChat(tx, target, chat);
  const mine = and(eq(chats.id, chatId), eq(chats.userId, userId));
  const [before] = isNew ? [] : await tx.select().from(chats).where(mine).for("update");
  const known = isNew ? [] : await treeOf(tx, chatId);
  if (!isNew && (!before || known.some((run) => isActive(run.status)))) return "busy";
  const added = lacking(chat, known);
  const edits = await findLaterEdits(tx, chat, known);
  if (added.length === 0 && edits.length === 0) return "unchanged";
  // A chat that began here has no row among the imports, and now gains turns from a file.
  if (!isNew) await markExposed(tx, chatId, "imported");
  await appendLaterEdits(tx, chatId, edits, adopted);

  const tree: TreeNode[] = known.filter((run) => run.kind === "turn");
  const keys = new Map(tree.map(({ id, key }) => [id, key]));
  for (const batch of batchesOf(added)) tree.push(...(await insertRuns(tx, chatId, batch.runs, keys, adopted)));
  await attachAdopted(tx, chatId, adopted);
  // A chat that has been used here since the export keeps its branch and its place in the list.
  const usedHere = before && before.updatedAt > chat.row.updatedAt ? before : undefined;
  const headKey = headOf(tree, usedHere?.headKey ?? tree.find((run) => run.id === chat.head)?.key);
  await tx
    .update(chats)
    .set({ headKey, updatedAt: (usedHere ?? chat.row).updatedAt })
    .where(eq(chats.id, chatId));
  return before?.headKey ? "updated" : "added";
}

/**
 * A long chat goes in a batch at a time, with everyone else's queries in between. Until its last batch it has no head,
 * so no list shows it, and if the import gets no further the next one completes it.
 */
async function writeAhead(
  database: Database,
  target: Target,
  chat: ImportedChat,
  batches: Batch[],
  adopted: Adopted,
): Promise<void> {
  await database.transaction((tx) => insertChat(tx, target, chat));
  const keys = new Map<string, string>();
  for (const batch of batches)
    await database.transaction((tx) => insertRuns(tx, target.chatId, batch.runs, keys, adopted));
}

/** Adds the chat, or the turns and file edits that an earlier copy of it lacks. It never changes a stored event. */
export async function storeChat(
  database: Database,
  userId: string,
  chat: ImportedChat,
  leaveOut: LeaveOut,
): Promise<Stored> {
  const { orm } = database;
  async function attempt(): Promise<Stored> {
    const target = await findTarget(orm, userId, chat);
    const known = target.isNew ? [] : await treeOf(orm, target.chatId);
    const batches = batchesOf(lacking(chat, known));
    if (batches.length === 0 && (await findLaterEdits(orm, chat, known)).length === 0) return "unchanged";
    await database.requireRoom(batches.reduce((sum, { characters }) => sum + characters, 0));
    const adopted = await adoptFiles(database, target, chat.files, leaveOut);
    const isLong = target.isNew && batches.length > 1;
    if (isLong) await writeAhead(database, target, chat, batches.slice(0, -1), adopted);
    return database.transaction((tx) => write(tx, { ...target, isNew: target.isNew && !isLong }, chat, adopted));
  }
  // Another import of the same file may have been quicker.
  return attempt().catch((error: unknown) => (isUniqueViolation(error) ? attempt() : Promise.reject(error)));
}
