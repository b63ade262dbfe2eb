// What a file is, by its bytes. Its name and declared type are not asked: Windows calls a CSV an Excel file, and
// TypeScript a video.
import { Refusal } from "../protocol/errors.ts";
import type { FileRef } from "../protocol/files.ts";
import { cleanText } from "../util/text.ts";
import { readPdf } from "./pdf-text.ts";
import { detectEncoding } from "./text-encoding.ts";

export type Judgement = Pick<FileRef, "kind" | "mediaType"> & { encoding?: string; extracted?: string };

export const UTF8_TEXT: Judgement = { kind: "text", mediaType: "text/plain", encoding: "utf-8" };

/** The formats that all providers read. One that is cut off would be refused by them in every later turn. */
const IMAGES: { mediaType: string; start: RegExp; isWhole(bytes: Buffer): boolean }[] = [
  { mediaType: "image/png", start: /^\x89PNG\r\n/, isWhole: (bytes) => bytes.lastIndexOf("IEND") > 0 },
  {
    mediaType: "image/jpeg",
    start: /^\xff\xd8\xff/,
    isWhole: (bytes) => bytes.includes("ffd9", Math.max(0, bytes.indexOf("ffda", 0, "hex")), "hex"),
  },
  { mediaType: "image/gif", start: /^GIF8[79]a.{0,8}[^\t-~]/s, isWhole: (bytes) => bytes.includes(";") },
  { mediaType: "image/webp", start: /^RIFF.{4}WEBP/s, isWhole: (bytes) => bytes.length >= bytes.readUInt32LE(4) + 8 },
];

const ADVICE: [start: RegExp, advice: string][] = [
  [/^PK|^\xd0\xcf/, "is an Office document or an archive. Save it as PDF, CSV or text, or attach the files inside it."],
  [/^.{4}ftyp(hei|mif|avi)|^BM|^II\*|^MM.\*/s, "is an image that models do not read. Save it as PNG or JPEG."],
  [/^.{4}ftyp|^ID3|^RIFF|^OggS|^fLaC/s, "is audio or video. Attach a transcript instead."],
];

const PDF_PROBLEMS = {
  locked: "is protected by a password. Save a copy without one.",
  damaged: "is a damaged PDF. Download or save it again.",
  "too-complex": "is a PDF that takes too long to read. Attach only the pages that you need.",
  scanned: "has no text in it, as with a scan. Run text recognition (OCR) on it, or attach its pages as images.",
};

const unusable = (name: string, why: string): Refusal => new Refusal("malformed", `“${name}” ${why}`);

async function judgePdf(name: string, bytes: Buffer): Promise<Judgement> {
  const reading = await readPdf(bytes);
  if ("problem" in reading) throw unusable(name, PDF_PROBLEMS[reading.problem]);
  const pages = reading.pages.map((page) => cleanText(page).trim());
  if (!pages.some((page) => /[\p{L}\p{N}]/u.test(page))) throw unusable(name, PDF_PROBLEMS.scanned);
  const numbered = pages.map((page, index) => (page ? `[Page ${index + 1}]\n${page}` : `[Page ${index + 1}: no text]`));
  return { kind: "pdf", mediaType: "application/pdf", extracted: (pages.length > 1 ? numbered : pages).join("\n\n") };
}

/** Throws a `Refusal` that says why the file cannot be used, and what to do. */
export async function judgeFile(name: string, data: Uint8Array): Promise<Judgement> {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  if (bytes.length === 0) throw unusable(name, "is empty.");
  const start = bytes.toString("latin1", 0, 1024);

  const image = IMAGES.find((format) => format.start.test(start));
  if (image?.isWhole(bytes)) return { kind: "image", mediaType: image.mediaType };
  if (image) throw unusable(name, "is an image that is damaged or cut off. Download or save it again.");
  if (/^(\xef\xbb\xbf)?\s*%PDF-\d/.test(start)) return judgePdf(name, bytes);

  const text = await detectEncoding(bytes);
  if (typeof text === "object") return { ...UTF8_TEXT, ...text };
  // Readers allow other bytes before a PDF's header, but source code that mentions one is text.
  if (!start.startsWith("PK") && /%PDF-\d/.test(start)) return judgePdf(name, bytes);
  if (text === "other-encoding") throw unusable(name, "is not in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.");
  const advice = ADVICE.find(([pattern]) => pattern.test(start))?.[1];
  throw unusable(name, advice ?? "is not text, a PDF or an image (PNG, JPEG, GIF or WebP).");
}
