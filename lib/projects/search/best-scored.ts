// Adding up what the terms of a query earn for each passage. The work grows with the matches, and not with the project.
import { BLOCK_PASSAGES, readPostings } from "../index/postings.ts";
import type { Scorer } from "./bm25.ts";

/** For each block, the packed postings of each term that it has. */
export type BlockPostings = Map<number, { packed: string; score: Scorer }[]>;
export type Scored = { number: number; score: number };

const byRank = (a: Scored, b: Scored): number => b.score - a.score || a.number - b.number;

/** Best first, and of equals the earlier. Most passages are turned away by one comparison, so nothing sorts them all. */
export function bestScored(byBlock: BlockPostings, limit: number): Scored[] {
  const scores = new Float32Array(BLOCK_PASSAGES);
  let kept: Scored[] = [];
  let least = 0;
  for (const [block, terms] of byBlock) {
    const matching: number[] = [];
    for (const { packed, score } of terms) {
      readPostings(packed, (slot, count, length) => {
        const soFar = scores[slot] ?? 0;
        if (soFar === 0) matching.push(slot);
        scores[slot] = soFar + score(count, length);
      });
    }
    for (const slot of matching) {
      const score = scores[slot] ?? 0;
      scores[slot] = 0; // For the next block.
      if (score < least || kept.push({ number: block * BLOCK_PASSAGES + slot, score }) < 2 * limit) continue;
      kept = kept.sort(byRank).slice(0, limit);
      least = kept.at(-1)?.score ?? 0;
    }
  }
  return kept.sort(byRank).slice(0, limit);
}
