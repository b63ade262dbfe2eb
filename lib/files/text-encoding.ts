import { isUtf8 } from "node:buffer";

const BYTE_ORDER_MARKS = [
  ["fffe0000", "utf-32le"],
  ["0000feff", "utf-32be"],
  ["fffe", "utf-16le"],
  ["feff", "utf-16be"],
  ["efbbbf", "utf-8"],
] as const;

const SAMPLE_BYTES = 65_536;

/** All controls but those of terminal logs and old editors: bell to carriage return, end of file, escape. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const CONTROLS = /[\x00-\x06\x0e-\x19\x1c-\x1f]/g;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

export async function decodeText(bytes: Uint8Array, encoding: string): Promise<string> {
  if (encoding === "utf-8") return new TextDecoder().decode(bytes);
  // Not TextDecoder: on Node 20 it reads 0x80 to 0x9F, where € and curly quotes are, as control characters.
  const { default: iconv } = await import("iconv-lite");
  return iconv.decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), encoding).toWellFormed();
}

/** Without a mark, UTF-16 shows in its spaces, digits and Latin letters, whose zero bytes all fall on one side. */
function unmarkedUtf16(sample: Buffer): string | undefined {
  let even = 0;
  let odd = 0;
  for (let at = 0; at + 1 < sample.length; at += 2) {
    if (sample[at] === 0) even++;
    if (sample[at + 1] === 0) odd++;
  }
  if (Math.max(even, odd) < Math.max(2, sample.length / 25)) return undefined;
  if (odd > even * 8) return "utf-16le";
  return even > odd * 8 ? "utf-16be" : undefined;
}

function likelyEncoding(bytes: Buffer): string {
  const start = bytes.toString("hex", 0, 4);
  const wide = BYTE_ORDER_MARKS.find(([mark]) => start.startsWith(mark))?.[1];
  const known = wide ?? unmarkedUtf16(bytes.subarray(0, SAMPLE_BYTES));
  if (known) return known;
  if (isUtf8(bytes)) return "utf-8";
  // A log that was cut in the middle of a character, or has one stray byte, is still UTF-8.
  const firstHigh = bytes.findIndex((byte) => byte > 0x7f);
  const text = new TextDecoder().decode(bytes.subarray(firstHigh, firstHigh + SAMPLE_BYTES), { stream: true });
  return count(text, /[\u0080-\ufffc]/g) > 2 * count(text, /\ufffd/g) ? "utf-8" : "windows-1252";
}

/** Western text has an accent here and there. Cyrillic, Greek or Japanese read as Windows-1252 has nothing else. */
function isAnotherAlphabet(text: string): boolean {
  const high = count(text, /[\u0080-\uffff]/g);
  const varied = (text.match(/[\u0080-\uffff]{4,}/g) ?? []).filter((run) => new Set(run).size > 2);
  return high >= 8 && varied.join("").length > high / 2;
}

/** The encoding of a text file, or why there is none. */
export async function detectEncoding(bytes: Buffer): Promise<{ encoding: string } | "binary" | "other-encoding"> {
  const encoding = likelyEncoding(bytes);
  const sample = await decodeText(bytes.subarray(0, SAMPLE_BYTES), encoding);
  const strays = encoding === "utf-8" && sample.length > 8 ? 2 : 0;
  if (count(sample, CONTROLS) > strays + sample.length / 100) return "binary";
  if (encoding === "windows-1252" && isAnotherAlphabet(sample)) return "other-encoding";
  return { encoding };
}
