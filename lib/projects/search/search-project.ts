// Searching a project's index. It reads a row of each block for each term, and then only the passages that it returns.
import type { Database } from "../../db/database.ts";
import { noSuchProject } from "../../db/project-rows.ts";
import { arrayLiteral } from "../../db/read-runs.ts";
import type { FoundPassage, FoundPassages } from "../../protocol/projects.ts";
import { bucketOf } from "../index/postings.ts";
import { termCounter } from "../index/terms.ts";
import type { OwnProject } from "../project-files.ts";
import { type BlockPostings, bestScored, type Scored } from "./best-scored.ts";
import { type Collection, scorerOf, tellingTerms } from "./bm25.ts";

export type Hit = FoundPassage & { mediaType: string; score: number };

const MOST_QUERY_TERMS = 500;

export const termsOfQuery = (query: string): string[] =>
  [...termCounter()(query).counts.keys()].slice(0, MOST_QUERY_TERMS);

const withBuckets = (terms: string[]): string =>
  JSON.stringify(terms.map((term) => ({ term, bucket: bucketOf(term) })));
const WANTED = "json_to_recordset($2::text::json) wanted(term text, bucket int)";
const ITS_ROWS = "from project_terms where project_id = $1 and bucket = wanted.bucket";
const ITS_POSTINGS = `(select string_agg(block || ':' || (postings ->> term), ' ') ${ITS_ROWS} and counts ? term)`;
/** The postings of a term in at most this many passages come with its count, which spares a query for rare words. */
const FEW = 200;

/** By term. */
type Postings = Map<string, string | null>;

const COLLECTION = `
  select coalesce(passages, 0)::float8, coalesce(words, 0)::float8,
    coalesce(is_stale, false) or exists (select from project_cuts where project_id = $1 and not done),
    (select json_agg(json_build_array(term, found, case when found between 1 and ${FEW} then ${ITS_POSTINGS} end))
      from ${WANTED}, lateral (select coalesce(sum((counts -> term)::int), 0) found ${ITS_ROWS}) counted)
  from projects, (
    select sum(passages) passages, sum(words) words, bool_or(built < version) is_stale
    from project_blocks where project_id = $1
  ) blocks where id = $1 and user_id = $3`;

export async function collectionOf(
  database: Database,
  { userId, projectId }: OwnProject,
  terms: string[],
): Promise<Collection & { catchingUp: boolean; postings: Postings }> {
  type Row = [number, number, boolean, [string, number, string | null][] | null];
  const [row] = await database.prepared<Row>(COLLECTION, [projectId, withBuckets(terms), userId]);
  if (!row) throw noSuchProject();
  const [passages, words, catchingUp, found] = row;
  const having = new Map(found?.map(([term, count]) => [term, count]));
  const postings: Postings = new Map(found?.map(([term, , lists]) => [term, lists]));
  return { passages, words, having, catchingUp, postings };
}

const POSTINGS = `select term, ${ITS_POSTINGS} from ${WANTED}`;

async function postingsIn(
  database: Database,
  projectId: string,
  collection: Collection & { postings?: Postings },
): Promise<BlockPostings> {
  const postings: Postings = new Map(
    tellingTerms(collection).map((term) => [term, collection.postings?.get(term) ?? null]),
  );
  const unread = [...postings.keys()].filter((term) => !postings.get(term));
  if (unread.length > 0) {
    const rows = await database.prepared<[string, string | null]>(POSTINGS, [projectId, withBuckets(unread)]);
    for (const [term, lists] of rows) postings.set(term, lists);
  }
  const byBlock: BlockPostings = new Map();
  for (const [term, lists] of postings) {
    const score = scorerOf(collection, term);
    for (const list of lists?.split(" ") ?? []) {
      const [block, packed = ""] = list.split(":");
      byBlock.set(Number(block), [...(byBlock.get(Number(block)) ?? []), { packed, score }]);
    }
  }
  return byBlock;
}

// The limits keep these look-ups by key, whatever the planner believes of a table that has just grown.
const PASSAGES = `
  select name, file_id, media_type, page, text, place::int
  from unnest($2::text::int[]) with ordinality hit(number, place),
    lateral (select file_id, page, text from project_passages where project_id = $1 and number = hit.number limit 1) passage,
    lateral (select name, media_type from files where id = file_id limit 1) file
  order by hit.place limit $3`;

export async function bestPassages(
  database: Database,
  projectId: string,
  collection: Collection & { postings?: Postings },
  limit: number,
): Promise<Hit[]> {
  const postings = await postingsIn(database, projectId, collection);
  // Until its block is built again, a removed file's passages are scored and then not found. Others take their places.
  for (let wanted = limit; ; wanted *= 8) {
    const scored = bestScored(postings, wanted);
    type Row = [string, string, string, number | null, string, number];
    const numbers = arrayLiteral(scored.map(({ number }) => number));
    const rows = await database.prepared<Row>(PASSAGES, [projectId, numbers, limit]);
    if (rows.length < limit && scored.length === wanted) continue;
    return rows.map(([file, fileId, mediaType, page, text, place]) => ({
      file,
      fileId,
      mediaType,
      page: page ?? undefined,
      text,
      score: (scored[place - 1] as Scored).score,
    }));
  }
}

export async function searchProject(
  database: Database,
  own: OwnProject,
  query: string,
  limit: number,
): Promise<FoundPassages> {
  const { catchingUp, ...collection } = await collectionOf(database, own, termsOfQuery(query));
  const hits = await bestPassages(database, own.projectId, collection, limit);
  return { passages: hits.map(({ file, fileId, page, text }) => ({ file, fileId, page, text })), catchingUp };
}
