import { bucketOf, packPostings, postingOf } from "./postings.ts";
import { termCounter } from "./terms.ts";

export type NumberedPassage = { number: number; text: string };

/** `json` is a bucket's row of `project_terms`, written here so that the main thread need not. */
export type BlockIndex = { words: number; buckets: { bucket: number; json: string }[] };

export default function indexBlock(passages: NumberedPassage[]): BlockIndex {
  const countTerms = termCounter();
  const byTerm = new Map<string, number[]>();
  let words = 0;
  for (const { number, text } of passages) {
    const { counts, length } = countTerms(text);
    words += length;
    for (const [term, count] of counts) {
      if (!byTerm.has(term)) byTerm.set(term, []);
      byTerm.get(term)?.push(postingOf(number, count, length));
    }
  }
  const rows = new Map<number, { counts: Record<string, number>; postings: Record<string, string> }>();
  for (const [term, postings] of byTerm) {
    const bucket = bucketOf(term);
    const row = rows.get(bucket) ?? { counts: {}, postings: {} };
    row.counts[term] = postings.length;
    row.postings[term] = packPostings(postings);
    rows.set(bucket, row);
  }
  return { words, buckets: [...rows].map(([bucket, row]) => ({ bucket, json: JSON.stringify({ bucket, ...row }) })) };
}
