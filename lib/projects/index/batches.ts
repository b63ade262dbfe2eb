/** About how much one statement stores. The embedded database does nothing else meanwhile. */
const STATEMENT_CHARACTERS = 128_000;

/** An item that is larger than `room` is a batch by itself. */
export function* batchesOf<T>(items: T[], sizeOf: (item: T) => number, room = STATEMENT_CHARACTERS): Generator<T[]> {
  let batch: T[] = [];
  let size = 0;
  for (const item of items) {
    if (batch.length > 0 && size + sizeOf(item) > room) {
      yield batch;
      [batch, size] = [[], 0];
    }
    batch.push(item);
    size += sizeOf(item);
  }
  if (batch.length > 0) yield batch;
}
