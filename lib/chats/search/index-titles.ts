import type { Database } from "../../db/database.ts";
import { toVector } from "../../util/search-tokens.ts";

const READ = `select id, title from chats
  where id in (select json_array_elements_text($1::json)) and head_key is not null`;

// If the title has changed since it was read, the row is stored all the same, and watched.
const WRITE = `
  insert into titles (chat_id, user_id, at, text, tokens, watch_until)
  select chat.id, chat.user_id, extract(epoch from chat.updated_at) * 1000, given.title, given.tokens::tsvector,
    case when not chat.titled or chat.title <> given.title then now() + interval '15 minutes' end
  from json_to_recordset($1::json) as given(id text, title text, tokens text),
    lateral (select * from chats where id = given.id for key share) chat
  order by chat.id
  on conflict (chat_id) do update
  set at = excluded.at, text = excluded.text, tokens = excluded.tokens, watch_until = excluded.watch_until`;

const CHANGED = `
  with watched as (
    select chat_id, watch_until < now() as overdue, text <> (select title from chats where id = chat_id) as changed
    from titles where watch_until is not null
  ), given_up as (
    update titles set watch_until = null
    where chat_id = any(array(select chat_id from watched where overdue and not changed)) and watch_until < now()
  )
  select chat_id from watched where changed`;

export async function indexTitles(database: Database, chatIds: string[]): Promise<void> {
  if (chatIds.length === 0) return;
  const rows = await database.prepared<[string, string]>(READ, [JSON.stringify(chatIds)]);
  const given = rows.map(([id, title]) => ({ id, title, tokens: toVector(title) }));
  await database.prepared(WRITE, [JSON.stringify(given)]);
}

/** Picks up the titles that models have written since their chats were indexed. */
export async function indexNewTitles(database: Database): Promise<void> {
  await indexTitles(database, (await database.prepared<[string]>(CHANGED, [])).flat());
}
