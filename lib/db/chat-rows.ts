// What the agent reads and writes of a chat, beside its log.
import { and, eq, sql } from "drizzle-orm";
import type { ChatOptions, OnDisconnect } from "../protocol/messages.ts";
import type { Database } from "./database.ts";
import { chats } from "./schema/chats.ts";

export type ChatRow = {
  userId: string;
  title: string;
  titled: boolean;
  pinned: boolean;
  options: ChatOptions;
  headKey: string | null;
  /** The run that is running or blocked. It is the head, unless it is a compaction. */
  activeKey: string | null;
};

type Text = string | null;
type Row = [string, string, boolean, boolean, Text, Text, Text, OnDisconnect | null, string[], Text, Text];

const CHAT = `
  select user_id, title, titled, pinned, provider, model, instructions, on_disconnect, allowed_tools, head_key,
    (select key from runs where chat_id = chats.id and status in ('running', 'blocked'))
  from chats where id = $1`;

export async function loadChat(database: Database, id: string): Promise<ChatRow | undefined> {
  const [row] = await database.prepared<Row>(CHAT, [id]);
  if (!row) return undefined;
  const [userId, title, titled, pinned, provider, model, instructions, onDisconnect, allowedTools, headKey, activeKey] =
    row;
  const options: ChatOptions = {
    provider: provider ?? undefined,
    model: model ?? undefined,
    instructions: instructions ?? undefined,
    onDisconnect: onDisconnect ?? undefined,
    allowedTools,
  };
  return { userId, title, titled, pinned, options, headKey, activeKey };
}

const ALTERNATIVES = `
  select json_agg(id order by created_at, key) from runs where chat_id = $1 and kind = 'turn'
  group by parent_key having count(*) > 1`;

/** Each group of runs that share a parent, oldest first. */
export async function loadAlternatives(database: Database, chatId: string): Promise<string[][]> {
  return (await database.prepared<[string[]]>(ALTERNATIVES, [chatId])).map(([ids]) => ids);
}

const TREE = "select key, id, parent_key from runs where chat_id = $1 and kind = 'turn' order by created_at, key";

/** The leaf that is reached from a run by always taking the newest child. */
export async function findNewestLeaf(database: Database, chatId: string, runId: string): Promise<string | undefined> {
  const tree = await database.prepared<[string, string, Text]>(TREE, [chatId]);
  const newestChild = new Map(tree.map(([key, , parentKey]) => [parentKey, key]));
  let leaf = tree.find(([, id]) => id === runId)?.[0];
  while (leaf && newestChild.has(leaf)) leaf = newestChild.get(leaf);
  return leaf;
}

/** False if a run has begun since the head was `from`. */
export async function moveHead({ orm }: Database, chatId: string, from: string, to: string): Promise<boolean> {
  const unmoved = and(eq(chats.id, chatId), eq(chats.headKey, from));
  return (await orm.update(chats).set({ headKey: to }).where(unmoved).returning({ id: chats.id })).length > 0;
}

export async function allowTools({ orm }: Database, chatId: string, tools: string[]): Promise<void> {
  const allowedTools = sql`(select json_agg(distinct tool)
    from jsonb_array_elements_text(${chats.allowedTools}::jsonb || ${JSON.stringify(tools)}::jsonb) tool)`;
  await orm.update(chats).set({ allowedTools }).where(eq(chats.id, chatId));
}

const TITLE = "update chats set title = coalesce($2, title), titled = true where id = $1 and not titled";

/** Never replaces a title that the user gave. Without one, the chat keeps the start of its first message for good. */
export async function settleTitle(database: Database, chatId: string, title: string | undefined): Promise<void> {
  await database.prepared(TITLE, [chatId, title ?? null]);
}
