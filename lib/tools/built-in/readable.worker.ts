// Turns a download into text. A large page takes seconds, which neither other chats nor Stop should wait for.
import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import type { Download } from "./download.ts";

/** As a browser decides: the byte order mark, the header, the page's own word, and last the bytes. */
function encoding({ contentType, bytes, cut }: Download, opening: string): string {
  if (opening.startsWith("\xEF\xBB\xBF")) return "utf-8";
  if (/^(\xFF\xFE|\xFE\xFF)/.test(opening)) return "utf-16";
  const label = (contentType.match(/charset=["']?([\w-]+)/i) ?? opening.match(/<meta[^>]+charset=["']?([\w-]+)/i))?.[1];
  if (label && /^(iso-8859-1|latin1|us-ascii)$/i.test(label)) return "windows-1252";
  if (label && iconv.encodingExists(label)) return label;
  return cut || isUtf8(bytes) ? "utf-8" : "windows-1252";
}

async function pdfText({ bytes, cut }: Download): Promise<string> {
  if (cut) throw new Error("This PDF is too large to fetch. The user can attach it instead.");
  const { extractText, getDocumentProxy } = await import("unpdf");
  const { text } = await extractText(await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }));
  return text.join("\n\n").trim() || "This PDF has no text. It may be a scan.";
}

export default async function readable(page: Download): Promise<string> {
  const { url, contentType, bytes } = page;
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const opening = buffer.toString("latin1", 0, 2048);
  if (opening.startsWith("%PDF-")) return pdfText(page);
  const text = iconv.decode(buffer, encoding(page, opening));
  if (text.slice(0, 2048).includes("\0"))
    throw new Error(`This is not text (${contentType || "its type is unknown"}).`);
  const isHtml = contentType ? /html/i.test(contentType) : /^\s*<(!doctype html|html|head|body|h1|p|div)\b/i.test(text);
  return isHtml ? (await import("./html-to-markdown.ts")).htmlToMarkdown(text, url) : text;
}
