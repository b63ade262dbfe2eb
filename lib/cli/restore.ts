import { createReadStream } from "node:fs";
import { readBackup } from "../db/backup-format.ts";
import { restoreBackup } from "../db/backup-restore.ts";
import { readMigrations } from "../db/migrate.ts";
import { openDriver } from "../db/open-database.ts";
import { messageOf } from "../protocol/errors.ts";
import { readSettings } from "../settings/read-settings.ts";
import { describeDatabase, describeTally, explainFileError, fileArgument, PIPE } from "./backup-file.ts";
import { type Command, EXIT, UsageError } from "./command.ts";

export const run: Command = async (args) => {
  const file = fileArgument(args);
  if (file === PIPE && process.stdin.isTTY) throw new UsageError("Name a file, or pipe a backup in.");
  const settings = readSettings();
  // The header comes first, so that a wrong file makes no data folder.
  const backup = await readBackup(
    file === PIPE ? process.stdin : createReadStream(file),
    readMigrations().length,
  ).catch((error) => explainFileError(`read ${file}`, error));
  const driver = await openDriver(settings);
  try {
    const { tally, leftOut } = await restoreBackup(driver, backup);
    console.log(
      `Restored ${describeTally(tally)}, as of ${backup.header.createdAt}, to ${describeDatabase(settings)}.`,
    );
    if (leftOut.length > 0) console.log(`These tables are not Saywhen's, and were left out: ${leftOut.join(", ")}.`);
    if (settings.databaseUrl) console.log("If Saywhen is already running on it, restart it.");
    return EXIT.done;
  } catch (error) {
    console.error(`${messageOf(error)}\nNothing was restored.`);
    return EXIT.failed;
  } finally {
    await driver.close();
  }
};
