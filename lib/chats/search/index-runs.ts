// The index follows the log at a distance: each append marks its run, and the marked runs are read here, later.
import { setImmediate as letOthersRun } from "node:timers/promises";
import type { Database } from "../../db/database.ts";
import { loadRuns } from "../../db/read-runs.ts";
import { toVector } from "../../util/search-tokens.ts";
import { indexNewTitles, indexTitles } from "./index-titles.ts";
import { type Passage, passagesOf } from "./passages.ts";

type Marked = [key: string, chatId: string][];

const RUNS_PER_BATCH = 100;
/** The embedded database does one thing at a time, so a long statement would hold up every stream. */
const CHARACTERS_PER_STATEMENT = 5000;
const LONGEST_WAIT_FOR_INDEX_MS = 1000;

const AT_REST = `select key, chat_id from runs where not indexed and status <> 'running' limit ${RUNS_PER_BATCH}`;
const OF_USER = `select key, chat_id from runs
  where not indexed and (select user_id from chats where id = chat_id) = $1 limit ${RUNS_PER_BATCH}`;
const OF_LATEST_CHATS = `
  select key, chat_id from runs where not indexed and chat_id = any(array(
    select id from chats where user_id = $1 and not pinned order by pinned desc, updated_at desc limit 10
  )) limit ${RUNS_PER_BATCH}`;

// A run that has grown since it was read, or that another replica has in hand, is left for the next round.
const WRITE = `
  with given as (
    select * from json_to_recordset($1::json) as given(key uuid, length int, at bigint, passages json)
  ), free as (
    select given.* from given, lateral (
      select from runs where key = given.key and length = given.length and not indexed for no key update skip locked
    ) run
  ), claimed as (
    update runs set indexed = true where key = any(array(select key from free)) returning key, chat_id
  ), cleared as (
    delete from passages where run_key = any(array(select key from free))
  )
  insert into passages (run_key, user_id, role, at, text, tokens)
  select key, (select user_id from chats where id = claimed.chat_id), p.role, free.at, p.text, p.tokens::tsvector
  from claimed join free using (key), json_to_recordset(free.passages) as p(role text, text text, tokens text)`;

async function indexRuns(database: Database, marked: Marked): Promise<void> {
  if (marked.length === 0) return;
  // First, so that a crash between the two leaves the runs marked.
  await indexTitles(database, [...new Set(marked.map(([, chatId]) => chatId))]);
  const stored = await loadRuns(
    database,
    marked.map(([key]) => key),
  );
  let batch: object[] = [];
  let characters = 0;
  for (const [index, { key, kind, run }] of stored.entries()) {
    const passages: (Passage & { tokens: string })[] = [];
    for (const passage of kind === "turn" ? passagesOf(run) : []) {
      if (characters > CHARACTERS_PER_STATEMENT) await letOthersRun();
      passages.push({ ...passage, tokens: toVector(passage.text) });
      characters += passage.text.length;
    }
    batch.push({ key, length: run.events.length, at: Math.round(run.startedAt), passages });
    if (characters < CHARACTERS_PER_STATEMENT && index < stored.length - 1) continue;
    await database.prepared(WRITE, [JSON.stringify(batch)]);
    batch = [];
    characters = 0;
  }
}

/** One batch, in the background. True if more may be waiting. */
export async function indexSome(database: Database): Promise<boolean> {
  const marked: Marked = await database.prepared(AT_REST, []);
  await indexRuns(database, marked);
  if (marked.length === RUNS_PER_BATCH) return true;
  await indexNewTitles(database);
  return false;
}

/** Before a search, running answers included. False if there was too much to wait for, as after a large import. */
export async function catchUp(database: Database, userId: string): Promise<boolean> {
  const deadline = Date.now() + LONGEST_WAIT_FOR_INDEX_MS;
  await indexNewTitles(database);
  for (;;) {
    const marked: Marked = await database.prepared(OF_USER, [userId]);
    await indexRuns(database, marked);
    if (marked.length < RUNS_PER_BATCH) return true;
    if (Date.now() < deadline) continue;
    await indexRuns(database, await database.prepared(OF_LATEST_CHATS, [userId]));
    return false;
  }
}
