import { parseArgs } from "node:util";
import { openAccounts } from "../accounts/open-accounts.ts";
import { openDatabase } from "../db/open-database.ts";
import { readSettings } from "../settings/read-settings.ts";
import { type Command, EXIT, UsageError } from "./command.ts";

/** The way back in for an administrator who is locked out. It needs the database, not a session. */
export const run: Command = async (args) => {
  const { positionals } = parseArgs({ args, allowPositionals: true });
  if (positionals.length > 1) throw new UsageError("Name one account.");
  const settings = readSettings();
  const database = await openDatabase(settings);
  try {
    const { people } = await openAccounts({ settings, database });
    const { email, password } = await people.recover(positionals[0]);
    console.log(`The password of ${email} is now: ${password}`);
    return EXIT.done;
  } finally {
    await database.close();
  }
};
