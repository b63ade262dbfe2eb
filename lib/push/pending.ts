// An open connection does not show that anyone is looking: a hidden tab and a locked phone keep theirs for a while.
// So each push waits a moment in the database, where a page that shows its chat can call it off, on any replica.
import { and, eq, inArray, lte, sql } from "drizzle-orm";
import type { Database } from "../db/database.ts";
import { loadRuns } from "../db/read-runs.ts";
import { chats } from "../db/schema/chats.ts";
import { pendingPushes } from "../db/schema/push.ts";
import { GRACE_MS } from "../protocol/push-limits.ts";
import { type News, newsOf } from "./news.ts";

/** False if the chat's person has no device. */
export async function addPending({ orm }: Database, runKey: string, topics: string[]): Promise<boolean> {
  const rows = await orm.execute(sql`
    insert into pending_pushes (run_key, call_id, chat_id, user_id, due_at)
    select runs.key, topic, chats.id, chats.user_id, now() + ${`${GRACE_MS} milliseconds`}::interval
    from runs join chats on chats.id = runs.chat_id, json_array_elements_text(${JSON.stringify(topics)}::text::json) topic
    where runs.key = ${runKey} and exists (select from push_devices where push_devices.user_id = chats.user_id)
    on conflict do nothing returning 1`);
  return rows.length > 0;
}

export async function dropPending({ orm }: Database, userId: string, chatId: string): Promise<void> {
  await orm.delete(pendingPushes).where(and(eq(pendingPushes.userId, userId), eq(pendingPushes.chatId, chatId)));
}

/** Deleting a row claims it, so only one replica tells of it. A run gives one piece of news at most. */
export async function takeDue(database: Database): Promise<{ userId: string; news: News }[]> {
  const due = await database.orm.delete(pendingPushes).where(lte(pendingPushes.dueAt, sql`now()`)).returning();
  if (due.length === 0) return [];
  const [stored, theirChats] = await Promise.all([
    loadRuns(database, [...new Set(due.map(({ runKey }) => runKey))]),
    database.orm
      .select({ id: chats.id, title: chats.title, userId: chats.userId })
      .from(chats)
      .where(
        inArray(
          chats.id,
          due.map(({ chatId }) => chatId),
        ),
      ),
  ]);
  return stored.flatMap(({ key, run }) => {
    const rows = due.filter(({ runKey }) => runKey === key);
    const chat = theirChats.find(({ id }) => id === rows[0]?.chatId);
    const news =
      chat &&
      newsOf(
        chat,
        run,
        rows.map(({ callId }) => callId),
      );
    return news ? { userId: chat.userId, news } : [];
  });
}
