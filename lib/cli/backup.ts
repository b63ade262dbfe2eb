import { createWriteStream, existsSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeBackup } from "../db/backup.ts";
import type { Tally } from "../db/backup-catalog.ts";
import type { Driver } from "../db/driver.ts";
import { FolderInUse } from "../db/folder-lock.ts";
import { withLiveCopy } from "../db/live-copy.ts";
import { openDriver } from "../db/open-database.ts";
import { syncFolder } from "../db/sync-folder.ts";
import { readSettings } from "../settings/read-settings.ts";
import { describeDatabase, describeTally, explainFileError, fileArgument, PIPE } from "./backup-file.ts";
import { type Command, EXIT, UsageError } from "./command.ts";

/** The file gets its name once all of it is on the disk. Only its owner may read it: it holds sessions and keys. */
async function writeToFile(driver: Driver, file: string): Promise<Tally> {
  const unfinished = `${file}.unfinished`;
  await rm(unfinished, { force: true });
  const handle = await open(unfinished, "wx", 0o600);
  try {
    const tally = await writeBackup(driver, createWriteStream(unfinished, { flags: "r+" }));
    await handle.sync().finally(() => handle.close());
    await rename(unfinished, file);
    syncFolder(dirname(file));
    return tally;
  } catch (error) {
    await handle.close();
    await rm(unfinished, { force: true });
    throw error;
  }
}

export const run: Command = async (args) => {
  const file = fileArgument(args);
  if (file === PIPE && process.stdout.isTTY) throw new UsageError("A backup is not text. Name a file, or pipe it.");
  if (file !== PIPE && existsSync(file)) throw new Error(`${file} already exists. Choose another name, or remove it.`);
  const settings = readSettings();
  // Opening would make one, and a mistyped folder would give a backup of nothing.
  if (!settings.databaseUrl && !existsSync(join(settings.dataDir, "database"))) {
    throw new Error(`There is no database in ${settings.dataDir}. Set SAYWHEN_DATA_DIR or DATABASE_URL.`);
  }
  const save = async (dataDir: string): Promise<Tally> => {
    const driver = await openDriver({ ...settings, dataDir });
    return (file === PIPE ? writeBackup(driver, process.stdout) : writeToFile(driver, file))
      .catch((error) => explainFileError(`write ${file === PIPE ? "the backup" : file}`, error))
      .finally(() => driver.close());
  };
  const tally = await save(settings.dataDir).catch((error: unknown) => {
    if (error instanceof FolderInUse) return withLiveCopy(settings.dataDir, save);
    throw error;
  });
  console[file === PIPE ? "error" : "log"](`Saved ${describeTally(tally)} from ${describeDatabase(settings)}.`);
  return EXIT.done;
};
