import { randomUUID } from "node:crypto";
import { and, eq, sql } from "drizzle-orm";
import type { Database, Orm } from "../../db/database.ts";
import { isUniqueViolation } from "../../db/errors.ts";
import { chats, runs } from "../../db/schema/chats.ts";
import { imports } from "../../db/schema/imports.ts";
import { statusAfter } from "../../log/run.ts";
import { isActive, type RunStatus } from "../../protocol/receipt.ts";
import { cleanTitle, findChat } from "../change-chat.ts";
import { nativeOrigin } from "../chat-origin.ts";
import { type Adopted, adoptFiles, attachAdopted, withAdopted } from "./adopt-files.ts";
import type { ImportedChat, ImportedRun, LeaveOut } from "./imported-chat.ts";

export type Stored = "added" | "updated" | "unchanged" | "busy";

type Target = { userId: string; chatId: string; isNew: boolean };
type TreeNode = { key: string; id: string; parentKey: string | null; createdAt: Date };

const RUNS_PER_STATEMENT = 100;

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

async function insertRuns(
  tx: Orm,
  chatId: string,
  added: ImportedRun[],
  tree: TreeNode[],
  adopted: Adopted,
): Promise<TreeNode[]> {
  const keys = new Map(tree.map(({ id, key }) => [id, key]));
  const rows = added.map(({ id, parent, at, events }) => {
    const key = randomUUID();
    keys.set(id, key);
    const status = events.reduce(statusAfter, "running");
    const row = { key, chatId, id, parentKey: keys.get(parent ?? "") ?? null, status, length: events.length };
    return { ...row, createdAt: new Date(at), events };
  });
  for (let from = 0; from < rows.length; from += RUNS_PER_STATEMENT) {
    const some = rows.slice(from, from + RUNS_PER_STATEMENT);
    // JSON's operators fail on NUL and lone surrogates, so each event travels as a string.
    const events = some.flatMap(({ key, events }) =>
      events.map((event, seq) => ({ key, seq, data: JSON.stringify(withAdopted(event, adopted)) })),
    );
    await tx.insert(runs).values(some);
    await tx.execute(sql`insert into events (run_key, seq, data) select key, seq, data::json
      from json_to_recordset(${JSON.stringify(events)}::json) as event(key uuid, seq int, data text)`);
  }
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

async function write(
  tx: Orm,
  { userId, chatId, isNew }: Target,
  chat: ImportedChat,
  adopted: Adopted,
): Promise<Stored> {
  if (isNew) {
    await tx.insert(chats).values({ ...chat.row, title: cleanTitle(chat.row.title), id: chatId, userId });
    await tx.insert(imports).values({ chatId, userId, origin: chat.origin });
  }
  const mine = and(eq(chats.id, chatId), eq(chats.userId, userId));
  const [before] = isNew ? [] : await tx.select().from(chats).where(mine).for("update");
  const known = isNew ? [] : await treeOf(tx, chatId);
  if (!isNew && (!before || known.some((run) => isActive(run.status)))) return "busy";
  const added = lacking(chat, known);
  if (added.length === 0) return "unchanged";

  const turns = known.filter((run) => run.kind === "turn");
  const tree = [...turns, ...(await insertRuns(tx, chatId, added, turns, adopted))];
  await attachAdopted(tx, chatId, adopted);
  // A chat that has been used here since the export keeps its branch and its place in the list.
  const usedHere = before && before.updatedAt > chat.row.updatedAt ? before : undefined;
  const headKey = headOf(tree, usedHere?.headKey ?? tree.find((run) => run.id === chat.head)?.key);
  await tx
    .update(chats)
    .set({ headKey, updatedAt: (usedHere ?? chat.row).updatedAt })
    .where(eq(chats.id, chatId));
  return isNew ? "added" : "updated";
}

/** Adds the chat, or the turns that an earlier copy of it lacks: all or nothing. It never changes a stored turn. */
export async function storeChat(
  database: Database,
  userId: string,
  chat: ImportedChat,
  leaveOut: LeaveOut,
): Promise<Stored> {
  const { orm } = database;
  async function attempt(): Promise<Stored> {
    const target = await findTarget(orm, userId, chat);
    if (!target.isNew && lacking(chat, await treeOf(orm, target.chatId)).length === 0) return "unchanged";
    const adopted = await adoptFiles(orm, target, chat.files, leaveOut);
    return database.transaction((tx) => write(tx, target, chat, adopted));
  }
  // Another import of the same file may have been quicker.
  return attempt().catch((error: unknown) => (isUniqueViolation(error) ? attempt() : Promise.reject(error)));
}
