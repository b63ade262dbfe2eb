// The folders of the embedded database, made so that a kill or a power cut leaves none that cannot be opened.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { workerFile } from "../settings/package-root.ts";
import { syncFolder } from "./sync-folder.ts";

const UNFINISHED = "database.unfinished";

export async function makeDataDir(dataDir: string): Promise<void> {
  const path = resolve(dataDir);
  const outermost = await mkdir(path, { recursive: true, mode: 0o700 });
  for (let made = path; outermost && made.length >= outermost.length; made = dirname(made)) syncFolder(dirname(made));
}

/** The database's folder. A new one takes several hundred MB to make, and only a process that ends gives all that back. */
export async function databaseFolder(dataDir: string): Promise<string> {
  const folder = join(dataDir, "database");
  if (existsSync(folder)) return folder;
  // The process of a start that was killed may still be writing to its own.
  for (const name of await readdir(dataDir)) {
    if (name.startsWith(UNFINISHED)) await rm(join(dataDir, name), { recursive: true, force: true }).catch(() => {});
  }
  const unfinished = await mkdtemp(join(dataDir, UNFINISHED));
  await promisify(execFile)(process.execPath, [workerFile("embedded-setup"), unfinished]).catch(
    (error: Error & { stderr?: string; signal?: string }) => {
      throw new Error(
        `No database could be made in ${dataDir}: ${error.stderr?.trim() || error.signal || error.message}`,
      );
    },
  );
  await rename(unfinished, folder);
  syncFolder(dataDir);
  return folder;
}
