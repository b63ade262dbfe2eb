// Storing a run that has only just begun. One statement makes or moves its chat, takes a slot and attaches its files.
import { fileEventNumbers } from "../log/files.ts";
import type { OptionChanges } from "../protocol/chat-options.ts";
import { cleanOptions } from "./chat-rows.ts";
import type { Database, Parameter } from "./database.ts";
import { isUniqueViolation } from "./errors.ts";
import { arrayLiteral, type StoredRun } from "./read-runs.ts";
import { withSlot } from "./run-slots.ts";
import { type Claimed, insertEvents, type Lease, packEvents } from "./write-runs.ts";

export type NewRun = {
  chatId: string;
  /** The chat's head when the run was decided on. `undefined`: this makes the chat, if its id is free. */
  expectedHead: string | null | undefined;
  /** The chat's `fileEdits` then. */
  fileEdits?: number;
  title: string;
  options?: OptionChanges;
  stored: StoredRun;
  lease: Lease;
};

const startIn = (chat: string, more = "", fileEvents = "'{}'"): string => `
  chat as (${chat}), run as (
    insert into runs (key, chat_id, id, parent_key, kind, status, length, owner, lease_until, slot, file_events)
    select $4, chat.id, $5, $6, $7, 'running', $8, $9, now() + make_interval(secs => $10), (select name from slot),
      ${fileEvents}
    from chat returning key
  ), written as (${insertEvents("$11", "0")}), stopped as (
    delete from early_stops where chat_id = $1 and run_id = $5 and user_id = $2 and exists (select from run) returning 1
  )${more}
  select case when exists (select from stopped) then 'stopped' when exists (select from run) then 'started'
    when exists (select from room) then 'conflict' else 'full' end`;

const ATTACH_FILES = `, attached as (
    update files set chat_id = $1, follows_branch = true, version = default
    where id = any($14::text::text[]) and chat_id is null and exists (select from run)
  )`;
// Postgres sets up every write in a statement, even one that has no rows, and the first token waits for that.
// `NO_FILES` and `NO_HEAD` stand in for such writes, and only give their parameters a type.
const NO_FILES = ", attached as (select $14::text)";
const LEAVE_HEAD = `, left_behind as (
    update runs set left_at = now() where key = $3::uuid and key is distinct from $6::uuid and exists (select from run)
  )`;
const NO_HEAD = ", left_behind as (select $3::uuid)";

const startTurnIn = (chat: string, head: string): Record<"plain" | "withFiles", string> => ({
  plain: startIn(chat, NO_FILES + head, "$16::text::int[]"),
  withFiles: startIn(chat, ATTACH_FILES + head, "$16::text::int[]"),
});

// A chat that is there after all has options that this run has not seen.
const FIRST_TURN = startTurnIn(
  `insert into chats (id, user_id, head_key, title, options, file_edits)
  select $1::text, $2::text, $4::uuid, $12::text, jsonb_strip_nulls($13::text::jsonb), $15::int from room
  on conflict (id) do nothing returning id`,
  NO_HEAD,
);

// It never inserts, so a chat that was deleted meanwhile stays deleted.
const NEXT_TURN = startTurnIn(
  `update chats set head_key = $4, updated_at = now(), options = jsonb_strip_nulls(options || $13::text::jsonb),
    title = case when head_key is null and not titled then $12 else title end
  where id = $1 and user_id = $2 and head_key is not distinct from $3::uuid and file_edits = $15::int
    and exists (select from room) returning id`,
  LEAVE_HEAD,
);

const COMPACTION = startIn(
  "select id from chats where id = $1 and user_id = $2 and head_key = $3 and exists (select from room) for update",
);

function turnParameters({ title, options = {}, fileEdits = 0, stored }: NewRun, fileIds: string[]): Parameter[] {
  return [
    title,
    JSON.stringify(cleanOptions(options)),
    arrayLiteral(fileIds),
    fileEdits,
    arrayLiteral(fileEventNumbers(stored.run.events)),
  ];
}

/** Refuses if the disk is full. */
export async function startRun(database: Database, start: NewRun): Promise<Claimed> {
  const { chatId, expectedHead, stored, lease } = start;
  const { key, parentKey, kind, run } = stored;
  const turn = expectedHead === undefined ? FIRST_TURN : NEXT_TURN;
  const fileIds = run.message.parts.flatMap((part) => (part.type === "file" ? [part.file.id] : []));
  const statement = kind === "compaction" ? COMPACTION : turn[fileIds.length > 0 ? "withFiles" : "plain"];
  const events = packEvents(run.events);
  const parameters = [
    ...[chatId, lease.limit.userId, expectedHead ?? null, key, run.id, parentKey, kind, run.events.length],
    ...[lease.owner, lease.seconds, events],
    ...(kind === "turn" ? turnParameters(start, fileIds) : []),
  ];
  try {
    return (await withSlot<[Claimed]>(database, statement, parameters, lease.limit, events.length))[0];
  } catch (error) {
    if (isUniqueViolation(error)) return "conflict";
    throw error;
  }
}

const EARLY_STOP = "insert into early_stops (chat_id, run_id, user_id) values ($1, $2, $3) on conflict do nothing";

export async function noteEarlyStop(database: Database, chatId: string, runId: string, userId: string): Promise<void> {
  await database.prepared(EARLY_STOP, [chatId, runId, userId]);
}
