// What the model is given of files. Every step needs it again and a stored file never changes, so it is kept a while.
import { inArray } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { Orm } from "../db/database.ts";
import { files } from "../db/schema/files.ts";
import type { FileStore, ModelFile } from "../protocol/files.ts";
import { bytesOf, type FileRow, findFiles, renderedOf, textOf } from "./file-rows.ts";

const MOST_CHARACTERS = 48_000_000;
const KEPT_MS = 15 * 60_000;

async function load(orm: Orm, file: FileRow, characters?: number): Promise<ModelFile> {
  if (file.kind === "binary") return { kind: "text", text: `[${file.size} bytes, which only code can read.]` };
  const shown = file.kind === "image" && !file.pictures ? [await bytesOf(orm, file)] : await renderedOf(orm, file);
  const pictures = shown.map((picture) => picture.toString("base64"));
  if (file.kind === "image") return { kind: "image", mediaType: (file.pictures ?? file).mediaType, pictures };
  return { kind: "text", text: await textOf(orm, file, characters), ...(pictures.length > 0 && { pictures }) };
}

const charactersIn = (file: ModelFile): number =>
  [file.kind === "text" ? file.text : "", ...(file.pictures ?? [])].reduce((sum, text) => sum + text.length, 1);

export function modelFiles(orm: Orm): FileStore["contents"] {
  const cache = new LRUCache<string, ModelFile>({
    maxSize: MOST_CHARACTERS,
    sizeCalculation: charactersIn,
    ttl: KEPT_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });
  return async (ids, starts) => {
    const contents = new Map<string, ModelFile>();
    for (const file of await findFiles(orm, inArray(files.id, ids))) {
      // With its version, since an import can give a deleted file's id to another.
      const key = `${file.id} ${file.version} ${starts?.get(file.id)}`;
      const content = cache.get(key) ?? (await load(orm, file, starts?.get(file.id)));
      cache.set(key, content);
      contents.set(file.id, content);
    }
    return contents;
  };
}
