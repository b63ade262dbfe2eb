// How files lie in the database. Their bytes move in pieces, so that no statement holds it, or this thread, for long.
import { and, eq, getTableColumns, isNull, type SQL, sql } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { filePieces, files } from "../db/schema/files.ts";
import { Refusal } from "../protocol/errors.ts";
import type { FileRef } from "../protocol/files.ts";
import { decoderOf } from "../util/text-encoding.ts";
import type { NewFile } from "./new-file.ts";

/** Stored pieces are found by this size, so it cannot change without a migration. */
const PIECE_BYTES = 256 * 1024;

const { data: _data, extracted: _extracted, ...SMALL_COLUMNS } = getTableColumns(files);
/** All of a file but its content. */
const FILE_COLUMNS = { ...SMALL_COLUMNS, inPieces: sql<boolean>`${files.data} is null` };
export type FileRow = Omit<typeof files.$inferSelect, "data" | "extracted"> & { inPieces: boolean };

type Part = (typeof filePieces.$inferSelect)["part"];

export const noSuchFile = (): Refusal =>
  new Refusal("not-found", "There is no such file. It may have been deleted with its chat.");

export function refOf({
  id,
  name,
  mediaType,
  size,
  kind,
  warning,
  pictures,
}: FileRef | Pick<FileRow, keyof FileRef>): FileRef {
  return { id, name, mediaType, size, kind, ...(warning && { warning }), ...(pictures && { pictures }) };
}

/** Oldest first. */
export const findFiles = (orm: Orm, where: SQL | undefined): Promise<FileRow[]> =>
  orm.select(FILE_COLUMNS).from(files).where(where).orderBy(files.version);

export const findFile = async (orm: Orm, userId: string, id: string): Promise<FileRow | undefined> =>
  (await findFiles(orm, and(eq(files.id, id), eq(files.userId, userId))))[0];

/**
 * As an upload that belongs to no chat. Nobody knows its id until this returns, so a crash leaves only something to be
 * swept. Storing the same file again under its id completes it.
 */
export async function storeFile(orm: Orm, userId: string, file: NewFile, signal?: AbortSignal): Promise<FileRef> {
  const { data, extracted, rendered = [], ...row } = file;
  const parts = new Map<Part, Uint8Array>(rendered.map((picture, index) => [`picture-${index}`, picture]));
  parts.set("original", data);
  if (extracted !== undefined) parts.set("text", Buffer.from(extracted));
  await orm
    .insert(files)
    .values({ ...row, userId })
    .onConflictDoNothing();
  try {
    for (const [part, bytes] of parts) {
      // A piece that is not full marks the end, even if it is empty.
      for (let start = 0; start <= bytes.length; start += PIECE_BYTES) {
        signal?.throwIfAborted();
        const piece = { fileId: file.id, part, start, data: bytes.subarray(start, start + PIECE_BYTES) };
        await orm.insert(filePieces).values(piece).onConflictDoNothing();
      }
    }
  } catch (error) {
    await orm
      .delete(files)
      .where(and(eq(files.id, file.id), isNull(files.chatId)))
      .catch(() => {});
    throw error;
  }
  return refOf(file);
}

async function pieceAt(orm: Orm, file: FileRow, part: Part, start: number): Promise<Uint8Array | undefined> {
  if (file.inPieces) {
    const wanted = and(eq(filePieces.fileId, file.id), eq(filePieces.part, part), eq(filePieces.start, start));
    return (await orm.select({ data: filePieces.data }).from(filePieces).where(wanted))[0]?.data;
  }
  const whole = part === "text" ? sql`convert_to(${files.extracted}, 'UTF8')` : files.data;
  const data = sql`substring(${whole} from ${start + 1}::int for ${PIECE_BYTES}::int)`.mapWith(filePieces.data);
  return (await orm.select({ data }).from(files).where(eq(files.id, file.id)))[0]?.data;
}

/** Throws if the file is deleted meanwhile. */
export async function* piecesOf(orm: Orm, file: FileRow, part: Part = "original"): AsyncGenerator<Buffer> {
  for (let start = 0; ; start += PIECE_BYTES) {
    const piece = await pieceAt(orm, file, part, start);
    if (!piece) throw noSuchFile();
    yield Buffer.from(piece.buffer, piece.byteOffset, piece.length);
    if (piece.length < PIECE_BYTES) return;
  }
}

export async function bytesOf(orm: Orm, file: FileRow, part?: Part): Promise<Buffer> {
  const pieces: Buffer[] = [];
  for await (const piece of piecesOf(orm, file, part)) pieces.push(piece);
  return Buffer.concat(pieces);
}

const hasExtractedText = ({ kind }: FileRow): boolean => kind === "pdf" || kind === "document";

/** Of a text file, a PDF or a document. */
export async function* textPiecesOf(orm: Orm, file: FileRow): AsyncGenerator<string> {
  const decoder = decoderOf(file.encoding ?? "utf-8");
  for await (const piece of piecesOf(orm, file, hasExtractedText(file) ? "text" : "original"))
    yield decoder.write(piece);
  yield decoder.end() ?? "";
}

/** With `characters`, only so much of its start is read. */
export async function textOf(orm: Orm, file: FileRow, characters = Number.POSITIVE_INFINITY): Promise<string> {
  let text = "";
  for await (const piece of textPiecesOf(orm, file)) {
    text += piece;
    if (text.length >= characters) break;
  }
  return text.slice(0, characters).toWellFormed();
}

/** What the model is shown in place of an image or of scanned pages. None, if that is the image itself. */
export async function renderedOf(orm: Orm, file: FileRow): Promise<Buffer[]> {
  const rendered: Buffer[] = [];
  while (rendered.length < (file.pictures?.count ?? 0))
    rendered.push(await bytesOf(orm, file, `picture-${rendered.length}`));
  return rendered;
}

/** All that `storeFile` was given. */
export async function loadFile(orm: Orm, file: FileRow): Promise<NewFile> {
  return {
    ...refOf(file),
    encoding: file.encoding ?? undefined,
    data: await bytesOf(orm, file),
    extracted: hasExtractedText(file) ? await textOf(orm, file) : undefined,
    rendered: await renderedOf(orm, file),
  };
}
