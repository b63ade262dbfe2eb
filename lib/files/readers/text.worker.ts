import { decodeText, detectEncoding } from "../../util/text-encoding.ts";
import type { Reading } from "./reading.ts";

/** Older encodings are told apart by the frequency of letters, which a few words cannot show. */
const FEW_BYTES = 200;

function warningFor(bytes: Buffer, encoding: string): string | undefined {
  if (decodeText(bytes, encoding)?.includes("\ufffd"))
    return "Some of its characters could not be read, and show as �.";
  if (encoding.startsWith("utf") || bytes.length >= FEW_BYTES) return undefined;
  return `It is too short to be sure of its encoding, and was read as ${encoding}. If letters look wrong, save it as UTF-8.`;
}

/** `undefined` for what is not text. */
export default function readText(data: Uint8Array): Reading | undefined {
  const encoding = detectEncoding(data);
  if (!encoding) return undefined;
  const warning = warningFor(Buffer.from(data.buffer, data.byteOffset, data.length), encoding);
  return { kind: "text", mediaType: "text/plain", encoding, warning };
}
