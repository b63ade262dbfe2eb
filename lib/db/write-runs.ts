// Writing the log. Each write is one statement, so a process that freezes or dies holds no lock.
import type { Delta, RunEvent } from "../log/events.ts";
import { fileEventNumbers } from "../log/files.ts";
import { draftClosedBy, statusAfter } from "../log/run.ts";
import { isActive } from "../protocol/receipt.ts";
import { allowing } from "./chat-rows.ts";
import type { Database, Parameter } from "./database.ts";
import { arrayLiteral, type StoredRun } from "./read-runs.ts";
import { type RunLimit, withSlot } from "./run-slots.ts";

/** `stopped`: it was stored, and its Stop has come already. After `full` and `conflict`, nothing has changed. */
export type Claimed = "started" | "stopped" | "full" | "conflict";

export type Lease = { owner: string; seconds: number; limit: RunLimit };

// JSON's operators fail on NUL and lone surrogates, so events travel as an array of JSON strings.
export const packEvents = (events: RunEvent[]): string => JSON.stringify(events.map((event) => JSON.stringify(event)));
export const insertEvents = (packed: string, firstSeq: string): string => `
  insert into events (run_key, seq, data)
  select run.key, ${firstSeq} + e.place - 1, e.data::json
  from run, json_array_elements_text(${packed}::json) with ordinality as e(data, place)`;

// Postgres sets up every part of a statement, even one that has nothing to do, and the first token waits for that.
// So an append has only the parts that it needs.

/** A run that has ended takes more events only while it is its chat's head. So one with a child never changes. */
const IF_HEAD = "and exists (select from chats where id = chat_id and head_key = key)";
/** The run is named by the parameter, since a join with `run` may be planned as a walk through every run's deltas. */
const DROP_DELTAS = `delete from deltas
  where run_key = $1 and exists (select from run) and ($6::uuid is null or draft = any($8::text::text[]))`;
/** It only gives its parameter a type. */
const KEEP_DELTAS = "select $8::text";
/** The chat's row is locked before the run's, as in every statement that writes both. */
const LOCK_CHAT = "and exists (select from chats where id = chat_id for no key update)";
const ALLOW = `, allowed as (update chats set ${allowing("$10")} where id = (select chat_id from run))`;
const ADD_DELTA = `, begun as (
    insert into deltas (run_key, draft, kind, start, text) select key, $10::text, $11::text, $12::int, $13::text from run
  )`;

const appending = (conditions: string, deltas: string, more: string): string => `
  with run as (
    update runs set length = $2 + $3, status = $4, indexed = false, owner = $6::uuid,
      lease_until = case when $6::uuid is not null then lease_until end, file_events = file_events || $9::text::int[]
    where key = $1 and length = $2::int and owner is not distinct from $5::uuid ${conditions}
    returning key, chat_id
  ), written as (${insertEvents("$7", "$2")}), dropped as (${deltas})${more}
  select 1 from run`;

/** `allow` names tools that its chat allows from then on, and `delta` follows the events. */
type Beside = { allow?: string[]; delta?: undefined } | { allow?: undefined; delta?: Delta };

function partsFor({ allow = [], delta }: Beside): [condition: string, more: string, ...Parameter[]] {
  if (delta) return ["", ADD_DELTA, delta.id, delta.kind, delta.offset, JSON.stringify(delta.text)];
  return allow.length > 0 ? [LOCK_CHAT, ALLOW, JSON.stringify(allow)] : ["", ""];
}

/**
 * Appends to the run as `stored` has it. False, with nothing changed, if it has another event or owner by now.
 * With `letGo` it has no owner afterwards, as a run that ends never has. Its deltas are then dropped, unless
 * it `hasNoDeltas`: looking for those that were just dropped costs as much as dropping them did.
 */
export async function appendEvents(
  database: Database,
  stored: StoredRun,
  events: RunEvent[],
  { letGo = false, hasNoDeltas = false, ...beside }: { letGo?: boolean; hasNoDeltas?: boolean } & Beside = {},
): Promise<{ owner: string | null } | false> {
  const status = events.reduce(statusAfter, stored.run.status);
  const owner = !isActive(status) || letGo ? null : stored.owner;
  const closed = events.flatMap((event) => draftClosedBy(event) ?? []);
  const [condition, more, ...moreParameters] = partsFor(beside);
  // The status follows from the events, so a run that has this length has this status.
  const conditions = isActive(stored.run.status) ? condition : `${IF_HEAD} ${condition}`;
  const drops = closed.length > 0 || (owner === null && !hasNoDeltas);
  const statement = appending(conditions, drops ? DROP_DELTAS : KEEP_DELTAS, more);
  const rows = await database.prepared(statement, [
    stored.key,
    stored.run.events.length,
    events.length,
    status,
    stored.owner,
    owner,
    packEvents(events),
    arrayLiteral(closed),
    arrayLiteral(fileEventNumbers(events, stored.run.events.length)),
    ...moreParameters,
  ]);
  return rows.length > 0 && { owner };
}

// It writes the chat's row, as the start of a run does, so that of the two the later one sees the other.
const APPEND_FILE_EDIT = `
  with chat as (
    update chats set file_edits = file_edits + 1, updated_at = now() where id = $1 and head_key = $2 returning id
  ), run as (
    update runs set length = length + 1, file_events = file_events || length
    where key = $2 and length = $3::int and exists (select from chat) returning key
  ), written as (${insertEvents("$4", "$3")})
  select 1 from run`;

/** Appends a person's edit or Undo to a run that has ended. False if it has another event, or is no longer the head. */
export async function appendFileEdit(
  database: Database,
  chatId: string,
  { key, run }: StoredRun,
  event: RunEvent,
): Promise<boolean> {
  return (await database.prepared(APPEND_FILE_EDIT, [chatId, key, run.events.length, packEvents([event])])).length > 0;
}

const RESUME = `
  run as (
    update runs set length = $2 + $3, status = 'running', indexed = false, owner = $4::uuid,
      lease_until = now() + make_interval(secs => $5), slot = (select name from slot)
    where key = $1 and length = $2::int and owner is null and exists (select from room)
    returning key
  ), written as (${insertEvents("$6", "$2")})
  select case when exists (select from run) then 'started' when exists (select from room) then 'conflict' else 'full' end`;

/** Appends the events that resume a blocked run, and makes the lease's attempt its owner. */
export async function resumeRun(
  database: Database,
  { key, run }: StoredRun,
  events: RunEvent[],
  { owner, seconds, limit }: Lease,
): Promise<Claimed> {
  const parameters = [key, run.events.length, events.length, owner, seconds, packEvents(events)];
  return (await withSlot<[Claimed]>(database, RESUME, parameters, limit))[0];
}

// Postgres reads an array for each column faster than it reads rows of JSON. It must look each run up by its key:
// given `owner =`, or without `offset 0`, a plan that was made when few runs were going walks through them all.
const insertingDeltas = (lock: string): string => `
  with batch as (
    select run.key, d.* from (
      select unnest($1::text::uuid[]) as o, unnest($2::text::text[]) as i, unnest($3::text::text[]) as k,
        unnest($4::text::int[]) as s, unnest($5::text::text[]) as t, unnest($7::text::uuid[]) as r
    ) d, lateral (select key from runs where key = d.r and owner is not distinct from d.o offset 0 ${lock}) run
  ), written as (insert into deltas (run_key, draft, kind, start, text) select key, i, k, s, t from batch)
  select count(*)::int, case when count(*) < $6::int then (select string_agg(o::text, ',') from batch) end from batch`;
// The share lock makes whoever takes a run from its owner wait for this statement, and then read what it wrote. The
// embedded database runs one statement at a time.
const INSERT_DELTAS = { server: insertingDeltas("for key share"), embedded: insertingDeltas("") };

export type OwnedDelta = { key: string; owner: string; delta: Delta };

const asElement = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;

/** The deltas of any number of runs. Those of an attempt that no longer owns its run are left out. */
export async function insertDeltas(database: Database, batch: OwnedDelta[]): Promise<(owner: string) => boolean> {
  const [[count, owners]] = (await database.prepared(INSERT_DELTAS[database.kind], [
    arrayLiteral(batch.map(({ owner }) => owner)),
    arrayLiteral(batch.map(({ delta }) => asElement(delta.id))),
    arrayLiteral(batch.map(({ delta }) => delta.kind)),
    arrayLiteral(batch.map(({ delta }) => delta.offset)),
    arrayLiteral(batch.map(({ delta }) => asElement(JSON.stringify(delta.text)))),
    batch.length,
    arrayLiteral(batch.map(({ key }) => key)),
  ])) as [[number, string | null]];
  return (owner) => count === batch.length || (owners?.includes(owner) ?? false);
}
