import { LOCAL_USER } from "../protocol/providers.ts";
import type { Context } from "./context.ts";
import type { People } from "./people.ts";
import { hashPassword, insertUser, nameFrom, storePassword } from "./user-rows.ts";

/** Makes the first account if the settings name one and there is none yet. Resolves to a warning for the log, if any. */
export async function prepareFirstAccount(
  { settings, database }: Context,
  people: People,
): Promise<string | undefined> {
  const { enabled, firstAccount, sso } = settings.auth;
  if (!enabled || (await people.find(LOCAL_USER))) return undefined;
  if (!firstAccount) {
    if ((await people.signUpState()) !== "first") return undefined;
    return "nobody has an account yet, so the first visitor becomes the administrator; SAYWHEN_ADMIN_EMAIL prevents that";
  }
  const { email, password } = firstAccount;
  const hash = password && (await hashPassword(password));
  await database.transaction(async (tx) => {
    const made = await insertUser(tx, { id: LOCAL_USER, name: nameFrom(email), email, admin: true, ssoMayJoin: true });
    if (made && hash) await storePassword(tx, LOCAL_USER, hash);
  });
  if (!(await people.find(LOCAL_USER)))
    return "SAYWHEN_ADMIN_EMAIL is a member's address, so there is no first account";
  return password || sso ? undefined : "the first account has no password; `saywhen reset-password` gives it one";
}
