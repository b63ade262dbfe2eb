// How a block's index is stored. A term's postings say which of the block's passages have it, with all that ranking
// needs to know of each, so that a search reads the text of only those that it returns.

// These fill the 32 bits of a posting. Like `BUCKETS`, they cannot change unless every project is indexed again.
const SLOT_BITS = 11;
const COUNT_BITS = 9;
const LENGTH_BITS = 12;
const BUCKETS = 1024;

export const BLOCK_PASSAGES = 2 ** SLOT_BITS;
const MOST_COUNT = 2 ** COUNT_BITS - 1;
const MOST_LENGTH = 2 ** LENGTH_BITS - 1;

/** The row of a block in which a term is kept. */
export function bucketOf(term: string): number {
  let hash = 0;
  for (let at = 0; at < term.length; at++) hash = (hash * 31 + term.charCodeAt(at)) % BUCKETS;
  return hash;
}

/** Passage `number` has a term `count` times, among `length` terms in all. */
export const postingOf = (number: number, count: number, length: number): number =>
  (Math.min(length, MOST_LENGTH) << (SLOT_BITS + COUNT_BITS)) |
  (Math.min(count, MOST_COUNT) << SLOT_BITS) |
  (number % BLOCK_PASSAGES);

export function packPostings(postings: number[]): string {
  const bytes = Buffer.allocUnsafe(postings.length * 4);
  for (const [index, posting] of postings.entries()) bytes.writeInt32LE(posting, index * 4);
  return bytes.toString("base64");
}

/** `slot` is the passage's place in its block. */
export function readPostings(packed: string, each: (slot: number, count: number, length: number) => void): void {
  const bytes = Buffer.from(packed, "base64");
  for (let at = 0; at < bytes.length; at += 4) {
    const posting = bytes.readInt32LE(at);
    each(posting & (BLOCK_PASSAGES - 1), (posting >>> SLOT_BITS) & MOST_COUNT, posting >>> (SLOT_BITS + COUNT_BITS));
  }
}
