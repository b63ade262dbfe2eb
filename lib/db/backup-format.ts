// A backup is gzipped lines of JSON: a header, each table's name and columns followed by its rows, and an ending.
// Every value is null or PostgreSQL's own text for it, which both databases read back unchanged, whatever its type.
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { z } from "zod";

export const FORMAT = "saywhen-backup";
/** Of this layout. What the tables look like is told by `migrations`. */
export const VERSION = 1;

const Count = z.int().nonnegative();
const Header = z.object({ format: z.literal(FORMAT), version: Count, migrations: Count, createdAt: z.string() });
const Table = z.object({ table: z.string(), columns: z.array(z.string()) });
/** `counters` has the last value of each sequence that has been used. */
const Ending = z.object({ rows: Count, counters: z.record(z.string(), z.string()) });
const Entry = z.union([z.array(z.string().nullable()), Table, Ending]);

export type Header = z.infer<typeof Header>;
export type Entry = z.infer<typeof Entry>;
export type Row = (string | null)[];

export const toLine = (entry: Header | Entry): string => `${JSON.stringify(entry)}\n`;

const NEWLINE = 10;
const GZIP_MARK = Buffer.from([0x1f, 0x8b]);
/** So that a large file of another kind is refused without being read. */
const LONGEST_HEADER = 10_000;

export const damaged = (why: string): Error => new Error(`This backup is damaged: ${why}.`);
const cutShort = (): Error => new Error("This backup is incomplete: its end is missing. Copy or make it again.");
const foreign = (): Error =>
  new Error(
    "This is not a file that `saywhen backup` wrote. An export of chats goes in under Settings, Data, and a dump " +
      "of PostgreSQL's own through its own tools.",
  );
const newer = (): Error => new Error("This backup is from a newer release of Saywhen. Upgrade Saywhen, and try again.");

/** Browsers and archive tools unpack a file unasked, so it is taken either way. */
async function* unpacked(source: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  const chunks = source[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (start.length < GZIP_MARK.length) {
    const { done, value } = await chunks.next();
    if (done) break;
    start = Buffer.concat([start, value]);
  }
  async function* whole(): AsyncGenerator<Uint8Array> {
    yield start;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  const bytes = Readable.from(whole(), { objectMode: false });
  try {
    yield* start.subarray(0, GZIP_MARK.length).equals(GZIP_MARK) ? pipeline(bytes, createGunzip(), () => {}) : bytes;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "Z_BUF_ERROR") throw cutShort();
    throw code?.startsWith("Z_") ? damaged(`it cannot be unpacked (${message})`) : error;
  }
}

/** Not `readline`, which in newer versions of Node also breaks at U+2028 inside a value. */
async function* linesOf(source: AsyncIterable<Uint8Array>): AsyncGenerator<{ bytes: Buffer; isWhole: boolean }> {
  let pieces: Buffer[] = [];
  let untilHeaderEnds = LONGEST_HEADER;
  for await (let chunk of unpacked(source)) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      yield { bytes: Buffer.concat([...pieces, chunk.subarray(0, end)]), isWhole: true };
      pieces = [];
      chunk = chunk.subarray(end + 1);
      untilHeaderEnds = Number.POSITIVE_INFINITY;
    }
    pieces.push(chunk);
    untilHeaderEnds -= chunk.length;
    if (untilHeaderEnds < 0) throw foreign();
  }
  yield { bytes: Buffer.concat(pieces), isWhole: false };
}

async function* valuesOf(source: AsyncIterable<Uint8Array>): AsyncGenerator<unknown> {
  const utf8 = new TextDecoder("utf-8", { fatal: true });
  let number = 0;
  let isFirst = true;
  for await (const { bytes, isWhole } of linesOf(source)) {
    number++;
    let value: unknown;
    try {
      const text = utf8.decode(bytes);
      if (!text.trim()) continue;
      value = JSON.parse(text);
    } catch {
      if (isFirst) throw foreign();
      throw isWhole ? damaged(`line ${number} is not JSON in UTF-8`) : cutShort();
    }
    isFirst = false;
    yield value;
  }
}

/** They end without an error only if the file is whole. */
async function* entriesOf(values: AsyncIterable<unknown>): AsyncGenerator<Entry> {
  let rows = 0;
  let hasEnded = false;
  for await (const value of values) {
    if (hasEnded) throw damaged("something follows its end");
    const entry = Entry.safeParse(value).data;
    if (!entry) throw damaged(`what follows row ${rows} is neither a row nor a table`);
    if (Array.isArray(entry)) rows++;
    else if ("rows" in entry) {
      if (entry.rows !== rows) throw damaged(`it has ${rows} rows, and was written with ${entry.rows}`);
      hasEnded = true;
    }
    yield entry;
  }
  if (!hasEnded) throw cutShort();
}

export type Backup = { header: Header; entries: AsyncIterable<Entry> };

/** Reads only as far as the header, and refuses what a release with `knownMigrations` cannot take. */
export async function readBackup(source: AsyncIterable<Uint8Array>, knownMigrations: number): Promise<Backup> {
  const values = valuesOf(source);
  const { value: first } = await values.next();
  // All that a later layout has to keep.
  const stamp = Header.pick({ format: true, version: true }).safeParse(first).data;
  if (!stamp) throw first === undefined ? new Error("This file is empty.") : foreign();
  if (stamp.version > VERSION) throw newer();
  const header = Header.safeParse(first).data;
  if (!header) throw damaged("its first line is incomplete");
  if (header.migrations > knownMigrations) throw newer();
  return { header, entries: entriesOf(values) };
}
