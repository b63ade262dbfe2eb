import { eq, inArray, type SQL, sql } from "drizzle-orm";
import type { Orm } from "../../db/database.ts";
import { chats, runs } from "../../db/schema/chats.ts";
import { passages, titles } from "../../db/schema/search.ts";
import type { MessageHit, SearchResults, TitleHit } from "../../protocol/chats.ts";
import { type Term, termsOf, toQuery } from "../../util/search-tokens.ts";
import { findTerms, mark, snippetOf } from "./snippet.ts";

const MESSAGES_PER_PAGE = 20;
const TITLES_PER_PAGE = 50;

/** How many of the newest rows are read one by one before the index is asked. */
const RECENT_ROWS = 1000;
/** Words that this many of those rows hold. */
const NOT_RARE = 3;

type Scope = { table: typeof passages | typeof titles; mine: SQL; terms: Term[]; limit: number };

const holdsAll = (terms: Term[]): SQL => sql`tokens @@ ${toQuery(terms)}::text::tsquery`;

/**
 * The ids of the newest matches. The token index has no order and returns every match, which is quick for a rare word
 * and slow for a common one. A common word fills the page from the newest rows alone, so those are tried first.
 */
async function newestMatches(orm: Orm, { table, mine, terms, limit }: Scope): Promise<string[]> {
  const id = sql.identifier(table.id.name);
  const newest = sql`order by at desc, ${id} desc`;
  const recent = sql`(select ${id}, at, tokens from ${table} where ${mine} ${newest} limit ${RECENT_ROWS}) as recent`;
  const pick = async (rows: SQL, condition: SQL, most = limit): Promise<string[]> => {
    const query = sql`select ${id}::text as found from ${rows} where ${condition} ${newest} limit ${most}`;
    return (await orm.execute<{ found: string }>(query)).map((row) => row.found);
  };

  const found = await pick(recent, holdsAll(terms));
  if (found.length === limit) return found;
  // The index collects all rows of an unfinished word before it looks at the others. If those are rare, they suffice.
  const finished = terms.slice(0, -1);
  const areRare = finished.length > 0 && (await pick(recent, holdsAll(finished), NOT_RARE)).length < NOT_RARE;
  const indexed = sql`(with matching as materialized (
    select ${id}, at, user_id, ${areRare ? holdsAll(terms) : sql`true`} as whole
    from ${table} where ${holdsAll(areRare ? finished : terms)}
  ) select * from matching) as indexed`;
  return pick(indexed, sql`whole and ${mine}`);
}

async function searchTitles(
  orm: Orm,
  userId: string,
  terms: Term[],
  skipped: number,
): Promise<{ titles: TitleHit[]; nextSkipped?: number }> {
  const end = skipped + TITLES_PER_PAGE;
  const newest = await newestMatches(orm, { table: titles, mine: sql`user_id = ${userId}`, terms, limit: end + 1 });
  const ids = newest.slice(skipped, end);
  if (ids.length === 0) return { titles: [] };
  const rows = await orm
    .select({ chatId: titles.id, text: titles.text, at: titles.at })
    .from(titles)
    .where(inArray(titles.id, ids));
  const hits = rows
    .sort((a, b) => b.at - a.at)
    .flatMap(({ chatId, text, at }) => {
      const spans = findTerms(text, terms);
      return spans ? [{ chatId, title: mark(text, spans), at }] : [];
    });
  return { titles: hits, nextSkipped: newest.length > end ? end : undefined };
}

async function searchMessages(
  orm: Orm,
  userId: string,
  terms: Term[],
  cursor: string | undefined,
): Promise<Pick<SearchResults, "messages" | "cursor">> {
  const [beforeAt, beforeId] = cursor?.split("_") ?? [];
  const mine = sql`user_id = ${userId}`;
  if (cursor) mine.append(sql` and (at, id) < (${beforeAt}::bigint, ${beforeId}::bigint)`);
  const ids = await newestMatches(orm, { table: passages, mine, terms, limit: MESSAGES_PER_PAGE + 1 });
  if (ids.length === 0) return { messages: [] };

  const { id, at, role, text } = passages;
  const rows = await orm
    .select({ id, at, role, text, runId: runs.id, chatId: chats.id, title: chats.title })
    .from(passages)
    .innerJoin(runs, eq(runs.key, passages.runKey))
    .innerJoin(chats, eq(chats.id, runs.chatId))
    .where(inArray(passages.id, ids.slice(0, MESSAGES_PER_PAGE).map(Number)));
  rows.sort((a, b) => b.at - a.at || b.id - a.id);

  // A long message has several passages, and each new answer to a question repeats the question.
  const hits = new Map<string, MessageHit>();
  for (const { id: _, text, ...hit } of rows) {
    const same = `${hit.chatId} ${hit.role} ${hit.role === "user" ? text : hit.runId}`;
    const spans = hits.has(same) ? undefined : findTerms(text, terms);
    if (spans) hits.set(same, { ...hit, snippet: snippetOf(text, spans) });
  }
  const last = ids.length > MESSAGES_PER_PAGE ? rows.at(-1) : undefined;
  return { messages: [...hits.values()], cursor: last && `${last.at}_${last.id}` };
}

/** The place before every message. */
const NO_MORE_MESSAGES = "0_0";

/** A cursor is the time and id of the last message, and then, if more titles follow, how many were given. */
export async function search(
  orm: Orm,
  userId: string,
  query: string,
  cursor?: string,
): Promise<Omit<SearchResults, "catchingUp">> {
  const terms = termsOf(query);
  if (terms.length === 0) return { titles: [], messages: [] };
  const skipped = cursor ? cursor.split("_")[2] : "0";
  const [{ titles, nextSkipped }, page] = await Promise.all([
    skipped ? searchTitles(orm, userId, terms, Number(skipped)) : { titles: [], nextSkipped: undefined },
    searchMessages(orm, userId, terms, cursor),
  ]);
  const next = nextSkipped ? `${page.cursor ?? NO_MORE_MESSAGES}_${nextSkipped}` : page.cursor;
  return { titles, messages: page.messages, cursor: next };
}
