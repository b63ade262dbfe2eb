import { finished } from "node:stream/promises";
import { fromBufferPromise } from "yauzl";
import { isRefusal, Refusal } from "../../protocol/errors.ts";

const UNPACKED_MEGABYTES = 200;
const MOST_ENTRIES = 20_000;

export const lockedFile = (name: string): Refusal =>
  new Refusal("malformed", `“${name}” is protected by a password. Save a copy without one.`);

export const damagedFile = (name: string): Refusal =>
  new Refusal("malformed", `“${name}” is damaged, or is not what its name says. Download or save it again.`);

async function entriesOf(name: string, bytes: Uint8Array): Promise<string[]> {
  const zip = await fromBufferPromise(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  const tooLarge = (what: string): Refusal =>
    new Refusal("too-large", `“${name}” unpacks to more than ${what}. Attach only the part that you need.`);
  if (zip.entryCount > MOST_ENTRIES) throw tooLarge(`${MOST_ENTRIES.toLocaleString("en")} files`);
  const names: string[] = [];
  let unpacked = 0;
  for await (const entry of zip.eachEntry()) {
    if (entry.isEncrypted()) throw lockedFile(name);
    unpacked += entry.uncompressedSize;
    if (unpacked > UNPACKED_MEGABYTES * 2 ** 20) throw tooLarge(`${UNPACKED_MEGABYTES} MB`);
    // The size is only a claim. Unpacking fails as soon as it proves false.
    await finished((await zip.openReadStreamPromise(entry)).resume());
    names.push(entry.fileName);
  }
  return names;
}

/** Refuses a zip archive that a library could not unpack safely, and keeps none of it in memory. Returns its paths. */
export function checkArchive(name: string, bytes: Uint8Array): Promise<string[]> {
  return entriesOf(name, bytes).catch((error: unknown) => {
    throw isRefusal(error) ? error : damagedFile(name);
  });
}
