import fc from "fast-check";
import { expect, test } from "vitest";
import { BLOCK_PASSAGES, packPostings, postingOf } from "../../lib/projects/index/postings.ts";
import { bestScored } from "../../lib/projects/search/best-scored.ts";

/** Few slots and counts, so that terms meet in a passage, blocks use the same slots, and scores are often equal. */
const terms = fc.array(
  fc.uniqueArray(fc.record({ slot: fc.nat(20), count: fc.integer({ min: 1, max: 3 }) }), {
    selector: ({ slot }) => slot,
  }),
  { maxLength: 4 },
);
const blocks = fc.uniqueArray(fc.record({ block: fc.nat(9), terms }), { selector: ({ block }) => block });

test("the best passages are those that adding up and sorting all of them would give", () => {
  const property = fc.property(blocks, fc.integer({ min: 1, max: 12 }), (blocks, limit) => {
    const totals = new Map<number, number>();
    for (const { block, terms } of blocks) {
      for (const { slot, count } of terms.flat()) {
        const number = block * BLOCK_PASSAGES + slot;
        totals.set(number, (totals.get(number) ?? 0) + count);
      }
    }
    const sorted = [...totals].sort(([a], [b]) => a - b).sort(([, a], [, b]) => b - a);
    const byBlock = new Map(
      blocks.map(({ block, terms }) => [
        block,
        terms.map((postings) => ({
          packed: packPostings(postings.map(({ slot, count }) => postingOf(slot, count, 100))),
          score: (count: number) => count,
        })),
      ]),
    );
    expect(bestScored(byBlock, limit)).toEqual(sorted.slice(0, limit).map(([number, score]) => ({ number, score })));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
