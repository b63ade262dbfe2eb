// A process that fills a folder with an empty database. See `embedded-folder.ts`.
import { PGlite } from "@electric-sql/pglite";
import { messageOf } from "../protocol/errors.ts";
import { lastWordsIn } from "./last-words.ts";
import { syncTree } from "./sync-folder.ts";

const SPARE_LOG_FILES = 3;

function giveUp(why: string): never {
  console.error(why);
  process.exit(1);
}

function onStderr(line: string): boolean {
  const words = lastWordsIn(line);
  return words !== undefined && giveUp(words);
}

const folder = process.argv[2] as string;
try {
  const db = await PGlite.create(folder, { onStderr });
  // Making a file for the log holds every stream up for a tenth of a second. Postgres keeps these, and uses them in turn.
  for (let made = 0; made < SPARE_LOG_FILES; made++) {
    await db.exec("select pg_switch_wal(); select pg_logical_emit_message(true, 'saywhen', 'begins a file')");
  }
  await db.close();
  syncTree(folder);
} catch (error) {
  giveUp(messageOf(error));
}
