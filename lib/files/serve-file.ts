import type { Orm } from "../db/database.ts";
import { type FileForm, hasText } from "../protocol/files.ts";
import { cleanName } from "../util/file-names.ts";
import { findFile, noSuchFile, piecesOf, textPiecesOf } from "./file-rows.ts";

/** RFC 6266: a plain name for old clients, and the real one escaped. */
export function contentDisposition(how: "inline" | "attachment", name: string): string {
  const base = cleanName(name).replace(/[/\\]/g, "_");
  const escaped = encodeURIComponent(base).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return `${how}; filename="${base.replace(/[^\w .()-]/g, "_")}"; filename*=UTF-8''${escaped}`;
}

/** A piece is read when the client has room for it. */
function streamOf(pieces: AsyncIterator<string | Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(typeof value === "string" ? Buffer.from(value) : value);
    },
  });
}

/** HTML and SVG are text like any other, and are shown as their source. No file runs as a page of this site. */
export async function serveFile(orm: Orm, userId: string, id: string, { download, text }: FileForm): Promise<Response> {
  const file = await findFile(orm, userId, id);
  if (!file) throw noSuchFile();
  const shownAsText = !download && (text ? hasText(file) : file.kind === "text");
  const body = streamOf(shownAsText ? textPiecesOf(orm, file) : piecesOf(orm, file));
  const ownType = file.kind === "text" ? "application/octet-stream" : file.mediaType;
  return new Response(body, {
    headers: {
      "content-type": shownAsText ? "text/plain; charset=utf-8" : ownType,
      ...(!shownAsText && { "content-length": String(file.size) }),
      "content-disposition": contentDisposition(download ? "attachment" : "inline", file.name),
      "content-security-policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
      "x-content-type-options": "nosniff",
      "cross-origin-resource-policy": "same-origin",
      // A file never changes, but the next person at this browser may not be its owner.
      "cache-control": "private, max-age=86400, immutable",
      vary: "cookie, authorization",
    },
  });
}
