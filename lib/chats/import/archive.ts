// An uploaded export, as the JSON documents in it. It lies in a file, because a zip is read from its end.
import { randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { open, stat } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { isDiskFull } from "../../db/errors.ts";
import { isRefusal, messageOf, Refusal } from "../../protocol/errors.ts";
import type { FindAsset } from "./imported-chat.ts";
import { A_BACKUP, WHAT_TO_CHOOSE } from "./other-files.ts";

export type Document = { name: string; size: number; open(): Promise<Readable> };

export type Archive = {
  documents: Document[];
  findAsset: FindAsset;
  /** Claude's projects and memories, which are not chats. */
  otherData: string[];
  close(): void;
};

/** A large export of ChatGPT has `conversations-000.json` and so on. */
const CHATS = /^(conversations|saywhen)[^/]*\.json$/i;
const OTHER_DATA = /(^|\/)(projects|memories)(\.json|\/[^/]+\.json)$/i;
/** OpenAI's privacy portal sends the usual zip inside another. */
const INNER_ZIP = /^(conversations|files)_.*\.zip$/i;
const ASSET_ID = /^file[-_][a-z\d]+/i;

const LARGEST_ASSET = 50 * 2 ** 20;
/** Chats shrink to about a fifth in a zip. Far beyond that, a small upload could keep the server busy for hours. */
const MOST_GROWTH = 50;
const ALWAYS_ALLOWED = 256 * 2 ** 20;

const ZIP_MARK = "PK";
const GZIP_MARK = "\x1f\x8b";

async function markOf(path: string): Promise<string> {
  const file = await open(path);
  try {
    return (await file.read(Buffer.alloc(2), 0, 2, 0)).buffer.toString("latin1");
  } finally {
    await file.close();
  }
}

async function openZip(path: string, size: number): Promise<Archive> {
  const zips: ZipFile[] = [];
  const documents: Document[] = [];
  const assets = new Map<string, Document>();
  const otherData: string[] = [];
  const otherJson: (() => Document)[] = [];
  let allowance = ALWAYS_ALLOWED + size * MOST_GROWTH;

  function unpacked(zip: ZipFile, entry: Entry): Document {
    allowance -= entry.uncompressedSize;
    if (allowance < 0) throw new Refusal("too-large", "This zip unpacks to far more than an export of chats does.");
    if (entry.isEncrypted()) throw new Refusal("malformed", "This zip has a password. Unpack it, and import its JSON.");
    const name = posix.basename(entry.fileName);
    return { name, size: entry.uncompressedSize, open: () => zip.openReadStreamPromise(entry) };
  }

  async function list(zipPath: string): Promise<void> {
    const zip = await yauzl.openPromise(zipPath, { autoClose: false });
    zips.push(zip);
    for await (const entry of zip.eachEntry()) {
      const name = posix.basename(entry.fileName);
      const assetId = ASSET_ID.exec(name)?.[0];
      if (entry.fileName.endsWith("/") || name.startsWith("._")) continue;
      if (CHATS.test(name)) documents.push(unpacked(zip, entry));
      else if (assetId && entry.uncompressedSize <= LARGEST_ASSET) assets.set(assetId, unpacked(zip, entry));
      else if (OTHER_DATA.test(entry.fileName) && entry.uncompressedSize > "[]\r\n".length) otherData.push(name);
      else if (/\.json$/i.test(name)) otherJson.push(() => unpacked(zip, entry));
      else if (INNER_ZIP.test(name) && zipPath === path) {
        const inner = join(dirname(path), randomUUID());
        await pipeline(await unpacked(zip, entry).open(), createWriteStream(inner));
        await list(inner);
      }
    }
  }

  const close = (): void => {
    for (const zip of zips) zip.close();
  };
  try {
    await list(path);
    // LibreChat exports each chat by itself, under any name, and a person may have packed many together.
    if (documents.length === 0) for (const unpack of otherJson) documents.push(unpack());
    if (documents.length === 0)
      throw new Refusal("malformed", `This zip holds no conversations.json. ${WHAT_TO_CHOOSE}`);
  } catch (error) {
    close();
    if (isRefusal(error) || isDiskFull(error)) throw error;
    throw new Refusal("malformed", `This zip is damaged or incomplete. Download it again. (${messageOf(error)})`);
  }

  const findAsset: FindAsset = async (id) => {
    const asset = assets.get(id);
    try {
      return asset && { name: asset.name, bytes: await buffer(await asset.open()) };
    } catch {
      return undefined; // A damaged picture is reported as missing, and costs no chat.
    }
  };
  return { documents, findAsset, otherData, close };
}

/** Whatever it unpacks goes into the folder of `path`. */
export async function openArchive(path: string): Promise<Archive> {
  const { size } = await stat(path);
  const mark = await markOf(path);
  if (mark === ZIP_MARK) return openZip(path, size);
  if (mark === GZIP_MARK)
    throw new Refusal("malformed", `This file is packed with gzip. If it is an export, unpack it first. ${A_BACKUP}`);
  const document = { name: "The file", size, open: async () => createReadStream(path) };
  return { documents: [document], findAsset: async () => undefined, otherData: [], close() {} };
}
