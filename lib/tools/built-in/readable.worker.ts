// Turns a download into text. A large page takes seconds, which neither other chats nor Stop should wait for.
import { decodeBuffer } from "encoding-sniffer";
import { readPdf } from "../../files/readers/pdf-text.ts";
import { isContainer } from "../../files/readers/reading.ts";
import type { Download } from "./download.ts";

const PDF_PROBLEMS = {
  locked: "is protected by a password.",
  damaged: "is a damaged PDF.",
  wordless: "has no text. If it is a scan, the user can attach it.",
};

export type ReadingJob = Download & { everything?: boolean };

async function pdfText({ bytes, cut }: Download): Promise<string> {
  if (cut) throw new Error("This PDF is too large to fetch. The user can attach it instead.");
  const pdf = await readPdf(bytes);
  if ("problem" in pdf) throw new Error(`This file ${PDF_PROBLEMS[pdf.problem]}`);
  return pdf.warning ? `[${pdf.warning}]\n\n${pdf.text}` : pdf.text;
}

async function documentText({ url, bytes, cut }: Download): Promise<string | undefined> {
  if (cut) throw new Error("This file is too large to fetch. The user can attach it instead.");
  const { readDocument } = await import("../../files/readers/documents/read-document.ts");
  const reading = await readDocument(url, bytes);
  return reading?.warning ? `[${reading.warning}]\n\n${reading.extracted}` : reading?.extracted;
}

export default async function readable(page: ReadingJob): Promise<string> {
  const { url, contentType, bytes } = page;
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (buffer.toString("latin1", 0, 5) === "%PDF-") return pdfText(page);
  const document = isContainer(bytes) && (await documentText(page));
  if (document) return document;
  const transportLayerEncodingLabel = /charset=["']?([\w-]+)/i.exec(contentType)?.[1];
  const text = decodeBuffer(buffer, { transportLayerEncodingLabel, defaultEncoding: "utf-8", maxBytes: 4096 });
  if (text.slice(0, 2048).includes("\0"))
    throw new Error(`This is not text (${contentType || "its type is unknown"}).`);
  const isHtml = contentType ? /html/i.test(contentType) : /^\s*<(!doctype html|html|head|body|h1|p|div)\b/i.test(text);
  const read = isHtml
    ? (await import("./web-page/html-to-markdown.ts")).htmlToMarkdown(text, url, page.everything)
    : text;
  // The last character may only have been cut in two by the size limit.
  if (!read.slice(0, -1).includes("\ufffd")) return read;
  return `[Characters shown as \ufffd could not be read: the page names no encoding, or a wrong one.]\n\n${read}`;
}
