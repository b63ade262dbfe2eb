// What a file is, by its bytes. Its name and declared type are not asked: Windows calls a CSV an Excel file, and
// TypeScript a video.
import { IF_IT_IS_TEXT } from "../../util/text-encoding.ts";
import { OverLimit, runInTurn, runInWorker } from "../../workers/pool.ts";
import type { Claim } from "../../workers/turns.ts";
import type { PdfReading } from "./pdf-text.ts";
import { type Reading, unusable } from "./reading.ts";

const SECONDS = 60;

const IMAGES: [start: RegExp, mediaType: string][] = [
  [/^\x89PNG\r\n/, "image/png"],
  [/^\xff\xd8\xff/, "image/jpeg"],
  [/^GIF8[79]a.{0,8}[^\t-~]/s, "image/gif"],
  [/^RIFF.{4}WEBP/s, "image/webp"],
  [/^\0.{3}ftypavi[fs]/s, "image/avif"],
];

const OTHER_FORMATS: [start: RegExp, why: string][] = [
  [
    /^PK[^\t-~]{2}|^\xd0\xcf.\xe0\xa1/,
    "is an Office document or an archive. Save it as PDF, CSV or text, or attach the files inside it.",
  ],
  [
    /^\0.{3}ftyp(hei|mif)|^BM.{4}\0\0\0|^II\*\0|^MM\0\*/s,
    "is an image that models do not read. Save it as PNG or JPEG.",
  ],
  [/^\0.{3}ftyp|^ID3.\0|^RIFF.{4}(WAVE|AVI )|^(OggS|fLaC)\0/s, "is audio or video. Attach a transcript instead."],
];

const PDF_PROBLEMS = {
  locked: "is protected by a password. Save a copy without one.",
  damaged: "is a damaged PDF. Download or save it again.",
  scanned: "has no text in it, as with a scan. Run text recognition (OCR) on it, or attach its pages as images.",
};

async function judge(name: string, data: Uint8Array, claim: Claim): Promise<Reading> {
  if (data.length === 0) throw unusable(name, "is empty.");
  const job = { ...claim, seconds: SECONDS };
  const start = Buffer.from(data.subarray(0, 1024)).toString("latin1");

  const imageType = IMAGES.find(([pattern]) => pattern.test(start))?.[1];
  if (imageType) {
    const { readImage } = await import("./image.ts");
    return runInTurn(job, (signal) => readImage({ name, data, mediaType: imageType }, SECONDS, signal));
  }
  const why = OTHER_FORMATS.find(([pattern]) => pattern.test(start))?.[1];
  if (why) throw unusable(name, why);

  // Readers allow other bytes before a PDF's header, but source code that mentions one is text.
  const text = /^(\xef\xbb\xbf)?\s*%PDF-\d/.test(start) ? undefined : await runInWorker<Reading>("text", data, job);
  if (text) return text;
  if (!/%PDF-\d/.test(start)) throw unusable(name, `does not look like text, a PDF or an image. ${IF_IT_IS_TEXT}`);
  const pdf = await runInWorker<PdfReading>("pdf", data, job);
  if ("problem" in pdf) throw unusable(name, PDF_PROBLEMS[pdf.problem]);
  return { kind: "pdf", mediaType: "application/pdf", extracted: pdf.text, warning: pdf.warning };
}

/** Reads it in the pool. Throws a `Refusal` that says why the file cannot be used, and what to do. */
export function judgeFile(name: string, data: Uint8Array, claim: Claim): Promise<Reading> {
  return judge(name, data, claim).catch((error: unknown) => {
    if (!(error instanceof OverLimit)) throw error;
    throw unusable(name, "takes too much time or memory to read. Attach only the part that you need.");
  });
}
