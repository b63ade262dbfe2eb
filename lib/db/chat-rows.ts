// What the agent reads and writes of a chat, beside its log.
import { type ChatOptions, type OptionChanges, type StoredOptions, withDefaults } from "../protocol/chat-options.ts";
import { cleanText } from "../util/text.ts";
import type { Database } from "./database.ts";

export type ChatState = {
  userId: string;
  title: string;
  titled: boolean;
  pinned: boolean;
  archived: boolean;
  projectId: string | null;
  options: ChatOptions;
  headKey: string | null;
  fileEdits: number;
  /** The run that is running or blocked. It is the head, unless it is a compaction. */
  activeKey: string | null;
};

type Text = string | null;
type Row = [string, string, boolean, boolean, boolean, Text, StoredOptions, Text, number, Text];

const CHAT = `
  select user_id, title, titled, pinned, archived, project_id, options, head_key, file_edits,
    (select key from runs where chat_id = chats.id and status in ('running', 'blocked'))
  from chats where id = $1`;

export async function loadChat(database: Database, id: string): Promise<ChatState | undefined> {
  const [row] = await database.prepared<Row>(CHAT, [id]);
  if (!row) return undefined;
  const [userId, title, titled, pinned, archived, projectId, options, headKey, fileEdits, activeKey] = row;
  return {
    userId,
    title,
    titled,
    pinned,
    archived,
    projectId,
    options: withDefaults(options),
    headKey,
    fileEdits,
    activeKey,
  };
}

const DELETED = "select 1 from deleted_chats where id = $1 and user_id = $2";

export async function wasDeleted(database: Database, id: string, userId: string): Promise<boolean> {
  return (await database.prepared(DELETED, [id, userId])).length > 0;
}

/** Fit for `jsonb`, which refuses NUL and half of a surrogate pair. */
export function cleanOptions<Options extends OptionChanges>(options: Options): Options {
  return JSON.parse(JSON.stringify(options, (_, value) => (typeof value === "string" ? cleanText(value) : value)));
}

const ALTERNATIVES = `
  select json_agg(id order by created_at, key) from runs where chat_id = $1 and kind = 'turn'
  group by parent_key having count(*) > 1`;

/** Each group of runs that share a parent, oldest first. */
export async function loadAlternatives(database: Database, chatId: string): Promise<string[][]> {
  return (await database.prepared<[string[]]>(ALTERNATIVES, [chatId])).map(([ids]) => ids);
}

const TREE = `
  select key, id, parent_key from runs where chat_id = $1 and kind = 'turn'
  order by coalesce(left_at, created_at), key`;

/** Of the branches through a run, the end of the one that was selected last. */
export async function findLatestLeaf(database: Database, chatId: string, runId: string): Promise<string | undefined> {
  const tree = await database.prepared<[string, string, Text]>(TREE, [chatId]);
  const children = new Map<Text, string[]>();
  for (const [key, , parentKey] of tree) children.set(parentKey, [...(children.get(parentKey) ?? []), key]);
  const below = new Set(tree.filter(([, id]) => id === runId).map(([key]) => key));
  for (const key of below) for (const child of children.get(key) ?? []) below.add(child);
  return tree.findLast(([key]) => below.has(key) && !children.has(key))?.[0];
}

const MOVE_HEAD = `
  with moved as (update chats set head_key = $3 where id = $1 and head_key = $2 returning id)
  update runs set left_at = now() where key = $2 and exists (select from moved) returning key`;

/** False if a run has begun since the head was `from`. */
export async function moveHead(database: Database, chatId: string, from: string, to: string): Promise<boolean> {
  return (await database.prepared(MOVE_HEAD, [chatId, from, to])).length > 0;
}

/** An assignment for `update chats set`. `tools` is a parameter that holds their names as a JSON array. */
export const allowing = (tools: string): string => `
  options = options || jsonb_build_object('allowedTools', (
    select jsonb_agg(distinct tool) from jsonb_array_elements_text(coalesce(options -> 'allowedTools', '[]') || ${tools}::text::jsonb) tool
  ))`;

export async function allowTools(database: Database, chatId: string, tools: string[]): Promise<void> {
  await database.prepared(`update chats set ${allowing("$2")} where id = $1`, [chatId, JSON.stringify(tools)]);
}

const TITLE = "update chats set title = coalesce($2, title), titled = true where id = $1 and not titled";

/** Never replaces a title that the user gave. Without one, the chat keeps the start of its first message for good. */
export async function settleTitle(database: Database, chatId: string, title: string | undefined): Promise<void> {
  await database.prepared(TITLE, [chatId, title ?? null]);
}

export type ActiveRun = {
  key: string;
  chatId: string;
  title: string;
  runId: string;
  status: "running" | "blocked";
  /** How many events it has. */
  length: number;
};

const ACTIVE_RUNS = `
  select key, chat_id, title, runs.id, status, length
  from runs join chats on chats.id = chat_id
  where status in ('running', 'blocked') and user_id = $1 order by runs.created_at, key`;

/** A person's runs that are running or blocked, oldest first. */
export async function activeRunsOf(database: Database, userId: string): Promise<ActiveRun[]> {
  const rows = await database.prepared<[string, string, string, string, ActiveRun["status"], number]>(ACTIVE_RUNS, [
    userId,
  ]);
  return rows.map(([key, chatId, title, runId, status, length]) => ({ key, chatId, title, runId, status, length }));
}
