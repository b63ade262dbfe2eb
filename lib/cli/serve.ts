import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { startServer } from "../server/start-server.ts";
import { readSettings } from "../settings/read-settings.ts";
import { type Command, EXIT } from "./command.ts";

/** Inside the ten seconds after which Docker kills. */
const SHUTDOWN_MS = 8000;

/** Repeats are ignored: under npm one Ctrl-C arrives twice, from the terminal and from npm. */
function toldToEnd(): Promise<unknown> {
  return new Promise((end) => {
    process.on("SIGTERM", end).on("SIGINT", end);
    // npx passes a signal only to the shell between us, which dies of it and would leave us running.
    const parent = process.ppid;
    if (process.env.npm_lifecycle_event === "npx") setInterval(() => process.ppid === parent || end(parent), 500);
  });
}

export const run: Command = async (args) => {
  const { values } = parseArgs({ args, options: { dev: { type: "boolean" } } });
  const settings = readSettings();
  const server = await startServer(settings, values.dev);
  const ending = toldToEnd();
  const storage = settings.databaseUrl ? "in PostgreSQL" : `in ${settings.dataDir}`;
  console.log(`Saywhen is ready at ${server.url} (chats are ${storage})`);
  await ending;
  const closed = await Promise.race([server.close().then(() => true), sleep(SHUTDOWN_MS, false)]);
  if (!closed) console.error(`Saywhen had not finished closing after ${SHUTDOWN_MS / 1000} s, and ends now.`);
  return closed ? EXIT.done : EXIT.failed;
};
