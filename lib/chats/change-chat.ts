import { and, eq, notExists, sql } from "drizzle-orm";
import { cleanOptions } from "../db/chat-rows.ts";
import type { Database, Orm } from "../db/database.ts";
import { beginInProject } from "../db/project-rows.ts";
import { chats, deletedChats, earlyStops, runs } from "../db/schema/chats.ts";
import type { ChatChanges } from "../protocol/chat-requests.ts";
import { LONGEST_TITLE } from "../protocol/chats.ts";
import { chatIdTaken, isRefusal, noSuchChat, Refusal } from "../protocol/errors.ts";
import { cleanText } from "../util/text.ts";
import { indexTitles } from "./search/index-titles.ts";

export type StoredChat = typeof chats.$inferSelect;

const MOST_STOPS = 5;

export const cleanTitle = (title: string): string =>
  cleanText(title.replace(/[\s\p{Cc}]+/gu, " ").slice(0, LONGEST_TITLE)).trim();

export async function findChat(orm: Orm, id: string): Promise<StoredChat | undefined> {
  return (await orm.select().from(chats).where(eq(chats.id, id)))[0];
}

export async function ownChat(orm: Orm, userId: string, id: string): Promise<StoredChat> {
  const chat = await findChat(orm, id);
  if (chat?.userId !== userId) throw noSuchChat();
  return chat;
}

/** An unknown id makes the chat, so that its options can be set before its first message. */
export async function changeChat(database: Database, userId: string, id: string, changes: ChatChanges): Promise<void> {
  const { title, pinned, archived, projectId, ...options } = changes;
  if (options.instructions === "") options.instructions = null;
  options.allowedTools &&= [...new Set(options.allowedTools)];
  // Neither half of a model that is named here may be filled in from the project.
  const named = projectId && (options.provider || options.model) ? { provider: null, model: null } : {};
  const optionChanges = sql`${JSON.stringify(cleanOptions({ ...named, ...options }))}::jsonb`;
  const set = {
    pinned,
    archived,
    projectId,
    ...(title !== undefined && { title: cleanTitle(title), titled: true }),
    userId,
  };
  if (set.title === "") throw new Refusal("malformed", "title: expected some text");
  await database.transaction(async (tx) => {
    if (projectId) await beginInProject(tx, userId, id, projectId);
    const changed = await tx
      .insert(chats)
      .values({ id, title: "", ...set, options: sql`jsonb_strip_nulls(${optionChanges})` })
      .onConflictDoUpdate({
        target: chats.id,
        set: { ...set, options: sql`jsonb_strip_nulls(${chats.options} || ${optionChanges})` },
        setWhere: eq(chats.userId, userId),
      })
      .returning({ id: chats.id });
    if (changed.length === 0) throw chatIdTaken();
  });
  if (title !== undefined) await indexTitles(database, [id]);
}

/** What is kept of a deleted chat, and of a Stop whose run never came, has served its purpose by then. */
export async function sweepTraces(orm: Orm): Promise<void> {
  await orm.delete(deletedChats).where(sql`deleted_at < now() - interval '90 days'`);
  await orm.delete(earlyStops).where(sql`created_at < now() - interval '1 hour'`);
}

/** `stop` is the chat's Stop. A chat is never deleted under a run, which would go on with nobody able to stop it. */
export async function deleteChat(
  database: Database,
  userId: string,
  id: string,
  stop: () => Promise<unknown>,
): Promise<void> {
  for (let stops = 0; stops < MOST_STOPS; stops++) {
    const deleted = await database.transaction(async (tx) => {
      const mine = and(eq(chats.id, id), eq(chats.userId, userId));
      // A run begins by writing this row, so once it is locked the next statement sees every run.
      if ((await tx.select({ id: chats.id }).from(chats).where(mine).for("update")).length === 0) throw noSuchChat();
      const active = tx
        .select()
        .from(runs)
        .where(and(eq(runs.chatId, id), sql`status in ('running', 'blocked')`));
      const gone = await tx
        .delete(chats)
        .where(and(mine, notExists(active)))
        .returning({ id: chats.id });
      if (gone.length === 0) return false;
      await tx
        .insert(deletedChats)
        .values({ id, userId })
        .onConflictDoUpdate({ target: [deletedChats.id, deletedChats.userId], set: { deletedAt: sql`now()` } });
      return true;
    });
    if (deleted) return;
    await stop().catch((error: unknown) => {
      if (!isRefusal(error, "conflict") && !isRefusal(error, "not-found")) throw error;
    });
  }
  throw new Refusal("conflict", "New runs keep starting in this chat. Close it in other tabs, and try again.");
}
