// A process that fills a folder with an empty database. See `embedded-folder.ts`.
import { PGlite } from "@electric-sql/pglite";
import { messageOf } from "../protocol/errors.ts";
import { lastWordsIn } from "./last-words.ts";
import { syncTree } from "./sync-folder.ts";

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
  await (await PGlite.create(folder, { onStderr })).close();
  syncTree(folder);
} catch (error) {
  giveUp(messageOf(error));
}
