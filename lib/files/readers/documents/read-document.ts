// Word, Excel, PowerPoint, OpenDocument and EPUB as Markdown. It keeps a thread busy, so only workers call it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type Format, formatFromBytes, initSync, toDocument } from "@firecrawl/anydoc-wasm";
import { isRefusal } from "../../../protocol/errors.ts";
import { DOCUMENT_TYPES } from "../../../protocol/files.ts";
import { cleanText } from "../../../util/text.ts";
import { checkArchive, damagedFile, lockedFile } from "../check-archive.ts";
import { type Reading, tooHeavy, unusable } from "../reading.ts";
import { prepareEpub } from "./epub.ts";
import { markdownOf, PICTURE } from "./markdown.ts";
import { prepareOpenDocument } from "./open-document.ts";
import { all, openPackage, type Package } from "./package.ts";
import { preparePowerPoint } from "./powerpoint.ts";
import { prepareWord } from "./word.ts";

/** Each makes text of what the converter would pass over, such as comments, and gives the lines that go first. */
const PREPARE: Partial<Record<Format, (file: Package, name: string) => string[]>> = {
  docx: prepareWord,
  pptx: preparePowerPoint,
  odt: prepareOpenDocument,
  odp: prepareOpenDocument,
  epub: prepareEpub,
};

const OLD_FORMATS: Partial<Record<Format, string>> = {
  doc: "In this old format, comments and text boxes are not read, and tracked deletions read as text. Save it as .docx.",
  ppt: "In this old format, slide numbers, charts and the columns of tables are not read. Save it as .pptx.",
};

const TOO_LONG = "It is so long that comments, tracked changes and raised text are not marked.";

/** Office wraps a document that has a password in its old container, with a stream of this name. */
const ENCRYPTED_STREAM = Buffer.from("EncryptedPackage", "utf16le");

function convert(name: string, data: Uint8Array, format: Format): { text: string; warnings: string[] } {
  const prepare = PREPARE[format];
  const file = prepare && openPackage(data);
  if (all(file?.xml("META-INF/manifest.xml"), "encryption-data").length > 0) throw lockedFile(name);
  const first = (file && prepare(file, name)) ?? [];
  const body = markdownOf(toDocument(file?.zipped() ?? data, format), /^(pptx?|odp)$/.test(format));
  if (!body && first.length === 0) throw unusable(name, "has no text in it.");
  const pictures = body.split(PICTURE).length - 1;
  const unseen = pictures === 1 ? "its picture" : `its ${pictures} pictures`;
  const warnings = [OLD_FORMATS[format] ?? [], pictures > 0 ? `Its text is read, but not ${unseen}.` : []].flat();
  if (file?.unedited.length) warnings.push(TOO_LONG);
  return { text: [...first, body].join("\n\n"), warnings };
}

async function read(name: string, data: Buffer): Promise<Reading | undefined> {
  const isZip = data.toString("latin1", 0, 2) === "PK";
  const paths = isZip ? await checkArchive(name, data) : [];
  if (isZip ? paths.includes("encrypted-package") : data.includes(ENCRYPTED_STREAM)) throw lockedFile(name);
  // As WebAssembly it ends with its thread, and a bad file cannot crash the server. A second call does nothing.
  initSync({
    module: readFileSync(createRequire(import.meta.url).resolve("@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm")),
  });
  // The converter does not know the .xls files that some programs write.
  const format = formatFromBytes(data) ?? (/\.xls$/i.test(name) ? "xlsx" : undefined);
  if (!format || format === "pdf" || format === "rtf" || format === "csv") return undefined;
  const { text, warnings } =
    format === "xlsx" || format === "ods"
      ? await (await import("./sheets.ts")).readSheets(name, data, paths)
      : convert(name, data, format);
  const mediaType = DOCUMENT_TYPES[format === "xlsx" && !isZip ? "xls" : format];
  return { kind: "document", mediaType, extracted: cleanText(text), warning: warnings.join(" ") || undefined };
}

/** For a zip archive, or Office's old container. `undefined` if it is no document. Throws a `Refusal` that names the cause. */
export function readDocument(name: string, data: Uint8Array): Promise<Reading | undefined> {
  return read(name, Buffer.from(data.buffer, data.byteOffset, data.length)).catch((error: unknown) => {
    if (isRefusal(error)) throw error;
    const { code } = error as { code?: string };
    throw code === "encrypted" ? lockedFile(name) : code === "resourceLimit" ? tooHeavy(name) : damagedFile(name);
  });
}
