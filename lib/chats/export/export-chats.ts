import { loadBranch } from "../../db/read-runs.ts";
import { contentDisposition } from "../../files/serve-file.ts";
import { ownChat } from "../change-chat.ts";
import { textStream } from "../text-stream.ts";
import { chatIdsOf, type Exporter, exportJson } from "./export-json.ts";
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

export async function exportChat(exporter: Exporter, id: string, format: ExportFormat): Promise<Response> {
  const { database, userId } = exporter;
  const chat = await ownChat(database.orm, userId, id);
  const name =
    chat.title
      .replace(/\p{Bidi_Control}/gu, "")
      .slice(0, 60)
      .replace(/[\s"*/:<>?\\|.]+/g, " ")
      .trim() || "chat";
  if (format === "json") return download(name, format, textStream(exportJson(exporter, [id])));
  const branch = chat.headKey ? await loadBranch(database, chat.headKey) : [];
  const runs = branch.map(({ run }) => run);
  return download(name, format, textStream(exportMarkdown(chat.title, runs)));
}

export async function exportAll(exporter: Exporter): Promise<Response> {
  const ids = await chatIdsOf(exporter.database.orm, exporter.userId);
  const today = new Date().toISOString().slice(0, 10);
  return download(`saywhen-${today}`, "json", textStream(exportJson(exporter, ids, { withPreferences: true })));
}
