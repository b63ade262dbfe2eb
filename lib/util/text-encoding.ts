// Bytes into text: jschardet says which encoding they have, and iconv-lite reads it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type Iconv from "iconv-lite";

// Both are large and many processes need neither, but `.env` is read where nothing can be awaited.
const load = createRequire(import.meta.url);
const iconv = (): typeof Iconv => load("iconv-lite");

/** The mark settles it. Without one, text with many control characters, or that starts with "BM", passes for binary. */
export const IF_IT_IS_TEXT = "If it is text, save it as “UTF-8 with BOM”.";

/** `undefined` for what is not text. */
export function detectEncoding(bytes: Uint8Array): string | undefined {
  const { chardet }: typeof import("jschardet") = load("jschardet");
  const { MODERN_WEB, LEGACY_ISO } = chardet.EncodingEra;
  // By default it looks at the first 200 KB only, and takes many a Western text with a € for a code page of DOS.
  const options = { maxBytes: bytes.length || 1, encodingEra: MODERN_WEB | LEGACY_ISO };
  const found = chardet.detect(bytes, options).encoding?.toLowerCase();
  const encoding = found === "ascii" || found === "utf-8-sig" ? "utf-8" : found;
  return encoding && isEncoding(encoding) ? encoding : undefined;
}

export const isEncoding = (name: string): boolean => iconv().encodingExists(name);

/** For text that comes in pieces, which may end inside a character. It drops a byte order mark. */
export const decoderOf = (encoding: string): { write(piece: Buffer): string; end(): string | undefined } =>
  iconv().getDecoder(encoding as Iconv.Encoding);

/** `undefined` for what is not text. */
export function decodeText(bytes: Buffer, encoding = detectEncoding(bytes)): string | undefined {
  return encoding && iconv().decode(bytes, encoding).toWellFormed();
}

/** For a small file of settings. */
export function readTextFile(file: string): string {
  const text = decodeText(readFileSync(file));
  if (text === undefined) throw new Error(`${file} does not look like text. ${IF_IT_IS_TEXT}`);
  return text;
}
