import { decodeText, detectEncoding } from "../../util/text-encoding.ts";
import type { Reading } from "./reading.ts";

function warningFor(bytes: Buffer, encoding: string): string | undefined {
  if (decodeText(bytes, encoding)?.includes("\ufffd"))
    return "Some of its characters could not be read, and show as �.";
  if (encoding.startsWith("utf")) return undefined;
  // Older encodings are told apart only by which letters are likely, and one damaged byte makes UTF-8 pass for one.
  return `Its encoding was guessed to be ${encoding}. If letters look wrong, save it as UTF-8.`;
}

/** `undefined` for what is not text. */
export default function readText(data: Uint8Array): Reading | undefined {
  const encoding = detectEncoding(data);
  if (!encoding) return undefined;
  const warning = warningFor(Buffer.from(data.buffer, data.byteOffset, data.length), encoding);
  return { kind: "text", mediaType: "text/plain", encoding, warning };
}
