// Ranking by BM25, with its usual constants.
const K1 = 1.2;
const B = 0.75;

/** All that is searched: how many passages and words it has, and how many of the passages have each term of the query. */
export type Collection = { passages: number; words: number; having: Map<string, number> };

/** What a passage earns by having a term `count` times, among `length` terms in all. */
export type Scorer = (count: number, length: number) => number;

export function scorerOf({ passages, words, having }: Collection, term: string): Scorer {
  const withTerm = having.get(term) ?? 0;
  // While a block is being built, its terms may be counted before its passages are.
  const rarity = Math.log(1 + (Math.max(0, passages - withTerm) + 0.5) / (withTerm + 0.5));
  const usualLength = words / passages || 1;
  return (count, length) => (rarity * count * (K1 + 1)) / (count + K1 * (1 - B + (B * length) / usualLength));
}

const MOST_TERMS = 64;
/** So many postings are read in no time, however common their term is. */
const FEW_PASSAGES = 1000;

/**
 * The terms that are worth looking up, rarest first. One that most passages have, such as "the", has the most postings
 * to read and the least effect on the order, so it counts only if the query has none that is rarer.
 */
export function tellingTerms({ passages, having }: Collection): string[] {
  const most = Math.max(FEW_PASSAGES, passages / 2);
  return [...having]
    .filter(([, count]) => count > 0)
    .sort(([, a], [, b]) => a - b)
    .filter(([, count], place) => place === 0 || count <= most)
    .slice(0, MOST_TERMS)
    .map(([term]) => term);
}
