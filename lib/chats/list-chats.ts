import { and, desc, eq, isNotNull, type SQL, sql } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { chats, runs } from "../db/schema/chats.ts";
import type { ListQuery } from "../protocol/chat-requests.ts";
import type { ChatPage, ChatSummary } from "../protocol/chats.ts";

const CHATS_PER_PAGE = 50;

const cursorOf = ({ pinned, updatedAt, id }: ChatSummary): string => `${Number(pinned)}_${updatedAt}_${id}`;

function after(cursor: string): SQL {
  const [pinned, updatedAt, ...id] = cursor.split("_");
  const time = sql`to_timestamp(0) + ${updatedAt}::bigint * interval '1 millisecond'`;
  return sql`(${chats.pinned}, ${chats.updatedAt}, ${chats.id}) < (${pinned === "1"}, ${time}, ${id.join("_")})`;
}

export async function listChats(orm: Orm, userId: string, query: ListQuery = {}): Promise<ChatPage> {
  const { cursor, archived = false, projectId } = query;
  const isWanted = and(eq(chats.archived, archived), projectId ? eq(chats.projectId, projectId) : undefined);
  const rows = await orm
    .select({
      id: chats.id,
      title: chats.title,
      pinned: chats.pinned,
      projectId: chats.projectId,
      updatedAt: chats.updatedAt,
      runId: runs.id,
      status: runs.status,
    })
    .from(chats)
    .leftJoin(runs, and(eq(runs.chatId, chats.id), sql`${runs.status} in ('running', 'blocked')`))
    .where(and(eq(chats.userId, userId), isNotNull(chats.headKey), isWanted, cursor ? after(cursor) : undefined))
    .orderBy(desc(chats.pinned), desc(chats.updatedAt), desc(chats.id))
    .limit(CHATS_PER_PAGE + 1);
  const page = rows.slice(0, CHATS_PER_PAGE).map(
    ({ runId, status, updatedAt, projectId, ...chat }): ChatSummary => ({
      ...chat,
      ...(archived && { archived }),
      ...(projectId && { projectId }),
      updatedAt: updatedAt.getTime(),
      ...(runId && { active: { runId, status: status === "blocked" ? status : "running" } }),
    }),
  );
  const last = rows.length > CHATS_PER_PAGE ? page.at(-1) : undefined;
  return { chats: page, cursor: last && cursorOf(last) };
}
