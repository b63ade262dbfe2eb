// A file in Saywhen's own export.
import type { SQL } from "drizzle-orm";
import { z } from "zod";
import type { Orm } from "../db/database.ts";
import { isRefusal } from "../protocol/errors.ts";
import { DOCUMENT_TYPES } from "../protocol/files.ts";
import { cleanName } from "../util/file-names.ts";
import { cleanText } from "../util/text.ts";
import { isEncoding } from "../util/text-encoding.ts";
import { type FileRow, findFiles, loadFile } from "./file-rows.ts";
import { anyFile, type NewFile } from "./new-file.ts";

const text = z.string();
/** A multiple of three, so that the pieces' base64 can be joined. */
const ENCODED_AT_ONCE = 3 * 2 ** 16;

export const ExportedFile = z
  .object({
    id: text,
    name: text,
    base64: text,
    warning: text.transform(cleanText).optional(),
    followsBranch: z.boolean().optional(),
  })
  .and(
    // A file is served under its media type, so an export cannot name just any.
    z.discriminatedUnion("kind", [
      z.object({
        kind: z.literal("image"),
        mediaType: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp", "image/avif"]),
      }),
      z.object({
        kind: z.literal("pdf"),
        mediaType: z.literal("application/pdf"),
        extracted: text,
        hasScans: z.boolean().optional(),
      }),
      z.object({ kind: z.literal("document"), mediaType: z.enum(DOCUMENT_TYPES), extracted: text }),
      z.object({
        kind: z.literal("text"),
        mediaType: z.literal("text/plain"),
        encoding: text.regex(/^[\w-]+$/).refine(isEncoding),
      }),
      z.object({ kind: z.literal("binary"), mediaType: z.literal("application/octet-stream") }),
    ]),
  );

/** The JSON of these files, oldest first and with commas between. One file is in memory at a time. */
export async function* exportedFiles(
  orm: Orm,
  which: SQL | undefined,
  moreOf?: (row: FileRow) => object,
): AsyncGenerator<string> {
  let separator = "";
  for (const row of await findFiles(orm, which)) {
    const file = await loadFile(orm, row).catch((error: unknown) => {
      // It was deleted meanwhile.
      if (!isRefusal(error) || error.code !== "not-found") throw error;
    });
    if (!file) continue;
    const { id, name, kind, mediaType, encoding, extracted, warning, data } = file;
    const facts = JSON.stringify({
      ...moreOf?.(row),
      id,
      name,
      kind,
      mediaType,
      encoding,
      extracted,
      warning,
      hasScans: row.pictures?.pages && true,
      followsBranch: row.followsBranch,
    });
    yield `${separator}${facts.slice(0, -1)},"base64":"`;
    for (let start = 0; start < data.length; start += ENCODED_AT_ONCE) {
      yield Buffer.from(data.subarray(start, start + ENCODED_AT_ONCE)).toString("base64");
    }
    yield '"}';
    separator = ",";
  }
}

/** Text is read as it was read before. The pictures of an image or a scan are made again, and one that cannot be is only kept. */
export async function importedFile({ base64, ...file }: z.infer<typeof ExportedFile>): Promise<NewFile> {
  const data = Buffer.from(base64, "base64");
  if (file.kind === "image" || (file.kind === "pdf" && file.hasScans))
    return { ...(await anyFile(file.name, data)), followsBranch: file.followsBranch };
  const extracted = "extracted" in file ? cleanText(file.extracted) : undefined;
  return { ...file, name: cleanName(file.name), size: data.length, data, extracted };
}
