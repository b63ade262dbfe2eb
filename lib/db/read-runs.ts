// Reading the log. Each read is one statement, so events and deltas are of one moment.
import type { Delta, RunEvent } from "../log/events.ts";
import type { RunEvents } from "../log/files.ts";
import { applyDelta, applyEvent, draftLengths, foldRun, type Run } from "../log/run.ts";
import type { Database } from "./database.ts";

export type StoredRun = {
  key: string;
  parentKey: string | null;
  kind: "turn" | "compaction";
  /** The lease id of the attempt that owns it, if one does. */
  owner: string | null;
  leaseExpired: boolean;
  run: Run;
};

type DeltaRow = [id: string, kind: Delta["kind"], offset: number, json: string];
type Row = [
  key: string,
  id: string,
  parentKey: string | null,
  kind: StoredRun["kind"],
  owner: string | null,
  leaseExpired: boolean,
  events: RunEvent[] | null,
  deltas: DeltaRow[] | null,
];

const columns = (eventFilter = "", deltaFilter = ""): string => `
  r.key, r.id, r.parent_key, r.kind, r.owner, coalesce(r.lease_until < now(), false),
  (select json_agg(e.data order by e.seq) from events e where e.run_key = r.key ${eventFilter}),
  case when r.owner is not null then (
    select json_agg(json_build_array(d.draft, d.kind, d.start, d.text) order by d.start)
    from deltas d where d.run_key = r.key ${deltaFilter}
  ) end`;

const BY_KEYS = `select ${columns()} from runs r where r.key = any($1::text::uuid[])`;
const BY_ID = `select ${columns()} from runs r where r.chat_id = $1 and r.id = $2`;
const OF_CHAT = `select ${columns()} from runs r where r.chat_id = $1 and r.kind = 'turn' order by r.created_at, r.key`;
const NEWS = `select ${columns("and e.seq >= $2", "and d.start >= coalesce(($3::json ->> d.draft)::int, 0)")}
  from runs r where r.key = $1`;
// The lateral lookup keeps each level of the walk on the primary key, whatever the planner guesses.
const WALK = `
  with recursive branch as (
    select runs.*, 1 as height from runs where key = $1
    union all
    select parent.*, height + 1 from branch, lateral (select * from runs where key = branch.parent_key limit 1) parent
    where height < $2 and branch.parent_key is distinct from $3::uuid
  )`;
const BRANCH = `${WALK} select ${columns()} from branch r order by height desc`;
const FILE_EVENTS = `${WALK}
  select r.id, (select json_agg(e.data order by e.seq) from events e where e.run_key = r.key and e.seq = any(r.file_events))
  from branch r where cardinality(r.file_events) > 0 order by height desc`;
const ALL_RUNS = 2 ** 31 - 1;

export const arrayLiteral = (plainWords: (string | number)[]): string => `{${plainWords.join(",")}}`;

const toDeltas = (rows: DeltaRow[] | null): Delta[] =>
  (rows ?? []).map(([id, kind, offset, json]) => ({ id, kind, offset, text: JSON.parse(json) }));

function toStoredRun([key, id, parentKey, kind, owner, leaseExpired, events, deltas]: Row): StoredRun {
  return { key, parentKey, kind, owner, leaseExpired, run: foldRun(id, events ?? [], toDeltas(deltas)) };
}

/** In no particular order. A run that is gone is left out. */
export async function loadRuns(database: Database, keys: string[]): Promise<StoredRun[]> {
  return (await database.prepared<Row>(BY_KEYS, [arrayLiteral(keys)])).map(toStoredRun);
}

export async function loadRunById(database: Database, chatId: string, runId: string): Promise<StoredRun | undefined> {
  return (await database.prepared<Row>(BY_ID, [chatId, runId])).map(toStoredRun)[0];
}

/** Every turn of every branch, oldest first. */
export async function loadChatRuns(database: Database, chatId: string): Promise<StoredRun[]> {
  return (await database.prepared<Row>(OF_CHAT, [chatId])).map(toStoredRun);
}

/** The run `leafKey` and its ancestors, oldest first: at most `limit` runs, and only those below `belowKey`. */
export async function loadBranch(
  database: Database,
  leafKey: string,
  { limit = ALL_RUNS, belowKey }: { limit?: number; belowKey?: string } = {},
): Promise<StoredRun[]> {
  return (await database.prepared<Row>(BRANCH, [leafKey, limit, belowKey ?? null])).map(toStoredRun);
}

/** Of the branch that ends in `leafKey`, only the events that concern files. */
export async function loadFileEvents(database: Database, leafKey: string): Promise<RunEvents[]> {
  const rows = await database.prepared<[string, RunEvent[]]>(FILE_EVENTS, [leafKey, ALL_RUNS, null]);
  return rows.map(([id, events]) => ({ id, events }));
}

const PROGRESS = `
  select key, concat_ws(' ', length, owner, lease_until < now(), (select count(*) from deltas where run_key = key))
  from runs where key = any($1::text::uuid[])`;

/** By key, a text that changes whenever `refreshRun` would find news. A run that is gone is left out. */
export async function progressOfRuns(database: Database, keys: string[]): Promise<Map<string, string>> {
  return new Map(await database.prepared<[string, string]>(PROGRESS, [arrayLiteral(keys)]));
}

/** Brings `stored` up to date, in place. False if the run is gone. One at a time for each `stored`. */
export async function refreshRun(database: Database, stored: StoredRun): Promise<boolean> {
  const { key, run } = stored;
  const known = Object.fromEntries(draftLengths(run));
  const [row] = await database.prepared<Row>(NEWS, [key, run.events.length, JSON.stringify(known)]);
  if (!row) return false;
  const [, , , , owner, leaseExpired, events, deltas] = row;
  Object.assign(stored, { owner, leaseExpired });
  for (const event of events ?? []) applyEvent(run, event);
  for (const delta of toDeltas(deltas)) applyDelta(run, delta);
  return true;
}
