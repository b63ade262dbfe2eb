import type { Database } from "../../db/database.ts";
import { loadBranch } from "../../db/read-runs.ts";
import { contentDisposition } from "../../files/serve-file.ts";
import { ownChat } from "../change-chat.ts";
import { textStream } from "../text-stream.ts";
import { chatIdsOf, exportJson } from "./export-json.ts";
import { exportMarkdown } from "./export-markdown.ts";

export type ExportFormat = "markdown" | "json";

function download(name: string, format: ExportFormat, body: ReadableStream<Uint8Array>): Response {
  const [extension, mediaType] = format === "json" ? ["json", "application/json"] : ["md", "text/markdown"];
  return new Response(body, {
    headers: {
      "content-type": `${mediaType}; charset=utf-8`,
      "content-disposition": contentDisposition("attachment", `${name}.${extension}`),
      "x-content-type-options": "nosniff",
      "cache-control": "no-store",
    },
  });
}

export async function exportChat(
  database: Database,
  userId: string,
  id: string,
  format: ExportFormat,
): Promise<Response> {
  const chat = await ownChat(database.orm, userId, id);
  const name =
    chat.title
      .slice(0, 60)
      .replace(/[\s"*/:<>?\\|.]+/g, " ")
      .trim() || "chat";
  if (format === "json") return download(name, format, textStream(exportJson(database, userId, [id])));
  const branch = chat.headKey ? await loadBranch(database, chat.headKey) : [];
  const runs = branch.map(({ run }) => run);
  return download(name, format, textStream(exportMarkdown(chat.title, runs)));
}

export async function exportAll(database: Database, userId: string): Promise<Response> {
  const ids = await chatIdsOf(database.orm, userId);
  const today = new Date().toISOString().slice(0, 10);
  return download(`saywhen-${today}`, "json", textStream(exportJson(database, userId, ids)));
}
