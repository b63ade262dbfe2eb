import type { FileRef } from "@/lib/protocol/files.ts";
import { isTableName, tableFormatOf } from "@/lib/protocol/tables.ts";

/** How a file is drawn. `document` is the Markdown that was read from it, and `code` has only its source. */
export type Format = "markdown" | "html" | "svg" | "table" | "image" | "pdf" | "document" | "code" | "none";

const BY_EXTENSION = new Map<string, Format>([
  ["md", "markdown"],
  ["markdown", "markdown"],
  ["html", "html"],
  ["htm", "html"],
  ["svg", "svg"],
]);

export const extensionOf = (name: string): string => /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? "";

export function formatOf(name: string, kind: FileRef["kind"] = "text"): Format {
  if (kind === "image" || kind === "pdf") return kind;
  // Most JSON is no table.
  if (isTableName(name) && tableFormatOf(name) !== "json") return "table";
  if (kind === "text") return BY_EXTENSION.get(extensionOf(name)) ?? "code";
  return kind === "binary" ? "none" : "document";
}
