// Writing the log. Each write is one statement, so a process that freezes or dies holds no lock.
import type { Delta, RunEvent } from "../log/events.ts";
import { draftClosedBy, statusAfter } from "../log/run.ts";
import type { OptionChanges } from "../protocol/chat-options.ts";
import { isActive } from "../protocol/receipt.ts";
import { cleanOptions } from "./chat-rows.ts";
import type { Database } from "./database.ts";
import { isUniqueViolation } from "./errors.ts";
import { arrayLiteral, type StoredRun } from "./read-runs.ts";

export type Lease = { owner: string; seconds: number };

export type NewRun = {
  options?: OptionChanges;
  chatId: string;
  userId: string;
  title: string;
  /** The chat's head when the run was decided on. */
  expectedHead: string | null;
  stored: StoredRun;
  lease: Lease;
};

// JSON's operators fail on NUL and lone surrogates, so events travel as an array of JSON strings.
const packEvents = (events: RunEvent[]): string => JSON.stringify(events.map((event) => JSON.stringify(event)));
const insertEvents = (packed: string, firstSeq: string): string => `
  insert into events (run_key, seq, data)
  select run.key, ${firstSeq} + e.place - 1, e.data::json
  from run, json_array_elements_text(${packed}::json) with ordinality as e(data, place)`;

const insertRunInto = (chat: string): string => `
  with chat as (${chat}), run as (
    insert into runs (key, chat_id, id, parent_key, kind, status, length, owner, lease_until)
    select $4, chat.id, $5, $6, $7, 'running', $8, $9, now() + make_interval(secs => $10) from chat
    returning key
  ), written as (${insertEvents("$11", "0")})
  select 1 from run`;

const START_TURN = insertRunInto(`
  insert into chats (id, user_id, head_key, title, options) values ($1, $2, $4, $12, jsonb_strip_nulls($13::text::jsonb))
  on conflict (id) do update set
    head_key = excluded.head_key, updated_at = now(), options = jsonb_strip_nulls(chats.options || $13::text::jsonb),
    title = case when chats.head_key is null and not chats.titled then excluded.title else chats.title end
  where chats.user_id = $2 and chats.head_key is not distinct from $3::uuid
  returning id`);

const START_COMPACTION = insertRunInto(
  "select id from chats where id = $1 and user_id = $2 and head_key = $3 for update",
);

/** Makes the chat if need be. False, with nothing changed, if the chat has moved on or has an active run. */
export async function insertRun(database: Database, start: NewRun): Promise<boolean> {
  const { chatId, userId, expectedHead, stored, lease } = start;
  const { key, parentKey, kind, run } = stored;
  const common = [
    chatId,
    userId,
    expectedHead,
    key,
    run.id,
    parentKey,
    kind,
    run.events.length,
    lease.owner,
    lease.seconds,
    packEvents(run.events),
  ];
  try {
    const rows = await (kind === "turn"
      ? database.prepared(START_TURN, [...common, start.title, JSON.stringify(cleanOptions(start.options ?? {}))])
      : database.prepared(START_COMPACTION, common));
    return rows.length > 0;
  } catch (error) {
    if (isUniqueViolation(error)) return false;
    throw error;
  }
}

// A run that has ended takes more events only while it is its chat's head. So one with a child never changes.
// Its deltas are named by the parameter, since a join with `run` may be planned as a walk through every run's.
const APPEND = `
  with run as (
    update runs set length = $2 + $3, status = $4, indexed = false, owner = $6::uuid,
      lease_until = case when $6::uuid is null then null when $6::uuid = owner then lease_until
        else now() + make_interval(secs => $7) end
    where key = $1 and length = $2::int and owner is not distinct from $5::uuid
      and (status in ('running', 'blocked') or exists (select from chats where id = chat_id and head_key = key))
    returning key
  ), written as (${insertEvents("$8", "$2")}), dropped as (
    delete from deltas where run_key = $1 and exists (select from run) and ($6::uuid is null or draft = any($9::text::text[]))
  )
  select 1 from run`;

/**
 * Appends to the run as `stored` has it. False, with nothing changed, if it has another event or owner by now.
 * `handTo` makes a lease's attempt the owner, or with `null` nobody. A run that ends has no owner.
 */
export async function appendEvents(
  database: Database,
  stored: StoredRun,
  events: RunEvent[],
  handTo?: Lease | null,
): Promise<{ owner: string | null } | false> {
  const status = events.reduce(statusAfter, stored.run.status);
  const owner = !isActive(status) || handTo === null ? null : (handTo?.owner ?? stored.owner);
  const closed = events.flatMap((event) => draftClosedBy(event) ?? []);
  const rows = await database.prepared(APPEND, [
    stored.key,
    stored.run.events.length,
    events.length,
    status,
    stored.owner,
    owner,
    handTo?.seconds ?? 0,
    packEvents(events),
    arrayLiteral(closed),
  ]);
  return rows.length > 0 && { owner };
}

// The share lock makes whoever takes a run from its owner wait for this statement, and then read what it wrote.
const INSERT_DELTAS = `
  with batch as (
    select run.key, d.* from json_to_recordset($1::json) as d(o uuid, i text, k text, s int, t text),
      lateral (select key from runs where owner = d.o for key share) run
  ), written as (insert into deltas (run_key, draft, kind, start, text) select key, i, k, s, t from batch)
  select count(*)::int, string_agg(o::text, ',') from batch`;

export type OwnedDelta = { owner: string; delta: Delta };

/** The deltas of any number of runs. Those of an attempt that no longer owns its run are left out. */
export async function insertDeltas(database: Database, batch: OwnedDelta[]): Promise<(owner: string) => boolean> {
  const rows = batch.map(({ owner, delta }) => ({
    o: owner,
    i: delta.id,
    k: delta.kind,
    s: delta.offset,
    t: JSON.stringify(delta.text),
  }));
  const [[count, owners]] = (await database.prepared(INSERT_DELTAS, [JSON.stringify(rows)])) as [
    [number, string | null],
  ];
  return (owner) => count === batch.length || (owners?.includes(owner) ?? false);
}
