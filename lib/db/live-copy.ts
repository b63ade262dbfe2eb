// A copy of the embedded database while a server has it open, made as Postgres's own base backups are: first the
// tables, which may change meanwhile, and then the log. Opening the copy replays the log from the last checkpoint, which
// mends the tables. That holds only if no checkpoint came between, so the server puts them off while a copy is made.
import { constants, statSync } from "node:fs";
import { copyFile, mkdir, readdir, readFile, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { folderHasRoom } from "./disk-room.ts";
import { FolderInUse, lockFolder } from "./folder-lock.ts";

const COPY = "backup-copy";
const LOG = "pg_wal";
/** Says where the last checkpoint is. */
const CONTROL = join("global", "pg_control");
/** A backup that was killed leaves its folder, so only one that was touched this lately counts. */
const FRESH_MS = 5000;
const TRIES = 3;

export function isBeingCopied(dataDir: string): boolean {
  const touched = statSync(join(dataDir, COPY), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Math.abs(Date.now() - touched) < FRESH_MS;
}

/** The server may remove a file at any moment, and its log then says so. */
function unlessGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

async function sizeOf(folder: string): Promise<number> {
  let bytes = 0;
  for (const name of await readdir(folder, { recursive: true }))
    bytes += (await stat(join(folder, name)).catch(unlessGone))?.size ?? 0;
  return bytes;
}

async function copyTree(from: string, to: string): Promise<void> {
  await mkdir(to);
  for (const entry of (await readdir(from, { withFileTypes: true }).catch(unlessGone)) ?? []) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (!entry.isDirectory()) await copyFile(source, target, constants.COPYFILE_FICLONE).catch(unlessGone);
    else if (entry.name !== LOG) await copyTree(source, target);
  }
}

async function copyBetweenCheckpoints(from: string, to: string): Promise<void> {
  for (let tries = 0; tries < TRIES; tries++) {
    await rm(to, { recursive: true, force: true });
    // What is stored is counted twice, and a copy is written once.
    if (!(await folderHasRoom(from, (await sizeOf(from)) / 2)))
      throw new Error("The disk has no room for a copy of the database. Stop Saywhen, and the backup will need none.");
    const control = await readFile(join(from, CONTROL));
    await copyTree(from, to);
    await copyTree(join(from, LOG), join(to, LOG));
    if (control.equals(await readFile(join(from, CONTROL)))) return;
  }
  throw new Error("The database was being started or stopped while it was copied. Try again.");
}

/** `use` gets a data folder that holds the copy, which is removed afterwards. */
export async function withLiveCopy<T>(dataDir: string, use: (dataDir: string) => Promise<T>): Promise<T> {
  const folder = join(dataDir, COPY);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const unlock = await lockFolder(folder).catch((error: unknown) => {
    throw error instanceof FolderInUse ? new Error(`Another backup of ${dataDir} is being made.`) : error;
  });
  const touch = (): Promise<void> => utimes(folder, new Date(), new Date()).catch(() => {});
  const touching = setInterval(touch, FRESH_MS / 5);
  try {
    await touch();
    const copy = join(folder, "data");
    await mkdir(copy, { recursive: true });
    await copyBetweenCheckpoints(join(dataDir, "database"), join(copy, "database"));
    clearInterval(touching);
    return await use(copy);
  } finally {
    clearInterval(touching);
    await rm(folder, { recursive: true, force: true }).finally(unlock);
  }
}
