import type { Orm } from "../db/database.ts";
import { Refusal } from "../protocol/errors.ts";
import { findFile } from "./file-store.ts";
import { decodeText } from "./text-encoding.ts";

/** RFC 6266: a plain name for old clients, and the real one escaped. */
export function contentDisposition(how: "inline" | "attachment", name: string): string {
  const base = name.toWellFormed().replace(/[/\\]/g, "_");
  const escaped = encodeURIComponent(base).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return `${how}; filename="${base.replace(/[^\w .()-]/g, "_")}"; filename*=UTF-8''${escaped}`;
}

/** HTML and SVG are text like any other, and are shown as their source. No file runs as a page of this site. */
export async function serveFile(orm: Orm, userId: string, id: string, download: boolean): Promise<Response> {
  const file = await findFile(orm, userId, id);
  if (!file) throw new Refusal("not-found", "There is no such file. It may have been deleted with its chat.");
  const shownAsText = file.kind === "text" && !download;
  const body = shownAsText ? await decodeText(file.data, file.encoding ?? "utf-8") : new Uint8Array(file.data);
  const textType = shownAsText ? "text/plain; charset=utf-8" : "application/octet-stream";
  return new Response(body, {
    headers: {
      "content-type": file.kind === "text" ? textType : file.mediaType,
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
