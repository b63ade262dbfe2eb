// What a file is, by its bytes. Its name and declared type do not decide: Windows calls a CSV an Excel file, and
// TypeScript a video.
import { Refusal } from "../../protocol/errors.ts";
import { isTableName } from "../../protocol/tables.ts";
import { IF_IT_IS_TEXT } from "../../util/text-encoding.ts";
import { type HeavyJob, OverLimit, runInTurn, runInWorker } from "../../workers/pool.ts";
import type { Claim } from "../../workers/turns.ts";
import { damagedFile } from "./check-archive.ts";
import type { DocumentReply } from "./documents/document.worker.ts";
import type { PdfReading } from "./pdf-text.ts";
import { isContainer, keptAsBytes, type Reading, tooHeavy, unusable } from "./reading.ts";

const SECONDS = 60;

const IMAGES: [start: RegExp, mediaType: string][] = [
  [/^\x89PNG\r\n/, "image/png"],
  [/^\xff\xd8\xff/, "image/jpeg"],
  [/^GIF8[79]a.{0,8}[^\t-~]/s, "image/gif"],
  [/^RIFF.{4}WEBP/s, "image/webp"],
  [/^\0.{3}ftypavi[fs]/s, "image/avif"],
];

const ONLY_CODE = "Only code can read this file: the model gets just its name.";

const OTHER_FORMATS: [start: RegExp, advice: string][] = [
  [/^\0.{3}ftyp(hei|mif)|^BM.{4}\0\0\0|^II\*\0|^MM\0\*/s, "To show the picture, save it as PNG or JPEG."],
  [/^\0.{3}ftyp|^ID3.\0|^RIFF.{4}(WAVE|AVI )|^(OggS|fLaC)\0/s, "For what is said in it, attach a transcript."],
];

/** Names that promise a format which is read here. */
const READABLE_NAME = /\.(pdf|png|jpe?g|gif|webp|docx?|xlsx?|pptx?|od[tsp]|epub)$/i;

const PDF_PROBLEMS = {
  locked: "is protected by a password. Save a copy without one.",
  damaged: "is a damaged PDF. Download or save it again.",
  wordless: "has no text in it, and its pages are blank or cannot be drawn.",
};

async function judgePdf(name: string, data: Uint8Array, job: HeavyJob): Promise<Reading> {
  const pdf = await runInWorker<PdfReading>("pdf", data, job);
  if ("problem" in pdf) throw unusable(name, PDF_PROBLEMS[pdf.problem]);
  const reading: Reading = { kind: "pdf", mediaType: "application/pdf", extracted: pdf.text, warning: pdf.warning };
  if (pdf.scans.length === 0) return reading;
  const rendered = pdf.scans.map(({ jpeg }) => jpeg);
  const bytes = rendered.reduce((sum, jpeg) => sum + jpeg.length, 0);
  const pages = pdf.scans.map(({ page }) => page);
  return { ...reading, rendered, pictures: { count: pages.length, bytes, mediaType: "image/jpeg", pages } };
}

function unread(name: string, advice: string): Reading {
  if (READABLE_NAME.test(name)) throw damagedFile(name);
  return keptAsBytes(`${ONLY_CODE} ${advice}`);
}

async function judgeContainer(name: string, data: Uint8Array, job: HeavyJob): Promise<Reading> {
  const reply = await runInWorker<DocumentReply>("document", { name, data }, job);
  if (reply && "code" in reply) throw new Refusal(reply.code, reply.message);
  return reply ?? unread(name, "If it is an archive, attach the files inside it.");
}

async function judge(name: string, data: Uint8Array, claim: Claim): Promise<Reading> {
  if (data.length === 0) throw unusable(name, "is empty.");
  const job = { ...claim, seconds: SECONDS };
  const start = Buffer.from(data.subarray(0, 1024)).toString("latin1");

  const imageType = IMAGES.find(([pattern]) => pattern.test(start))?.[1];
  if (imageType) {
    const { readImage } = await import("./image.ts");
    return runInTurn(job, (signal) => readImage({ name, data, mediaType: imageType }, SECONDS, signal));
  }
  if (isContainer(data)) return judgeContainer(name, data, job);
  const advice = OTHER_FORMATS.find(([pattern]) => pattern.test(start))?.[1];
  if (advice) return keptAsBytes(`${ONLY_CODE} ${advice}`);
  // Parquet, which SQL reads.
  if (start.startsWith("PAR1") && isTableName(name)) return keptAsBytes();

  // Readers allow other bytes before a PDF's header, but source code that mentions one is text.
  const text = /^(\xef\xbb\xbf)?\s*%PDF-\d/.test(start) ? undefined : await runInWorker<Reading>("text", data, job);
  return text ?? (/%PDF-\d/.test(start) ? judgePdf(name, data, job) : unread(name, IF_IT_IS_TEXT));
}

/** Reads it in the pool. Throws a `Refusal` that says why the file cannot be used, and what to do. */
export function judgeFile(name: string, data: Uint8Array, claim: Claim): Promise<Reading> {
  return judge(name, data, claim).catch((error: unknown) => {
    if (!(error instanceof OverLimit)) throw error;
    throw tooHeavy(name);
  });
}
