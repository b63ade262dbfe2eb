import { sql } from "drizzle-orm";
import { afterAll, beforeAll, beforeEach } from "vitest";
import { type Accounts, openAccounts } from "../../lib/accounts/open-accounts.ts";
import type { Database } from "../../lib/db/database.ts";
import { CLIENT_ADDRESS_HEADER } from "../../lib/protocol/headers.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";
import { openTestDatabase } from "../support/database.ts";

export const ON = { SAYWHEN_AUTH: "on" };
export const PASSWORD = "correct horse battery";
export const personNamed = (name: string) => ({ name, email: `${name}@example.test`, password: PASSWORD });

/** One database for a suite, emptied before each test. */
export function withDatabase(kind: Database["kind"]) {
  let database: Awaited<ReturnType<typeof openTestDatabase>>;
  beforeAll(async () => {
    database = await openTestDatabase(kind);
  });
  afterAll(() => database.close());
  beforeEach(async () => {
    await database.orm.execute(
      sql`truncate users, chats, files, documents, providers, context_windows, preferences, sign_in_attempts cascade`,
    );
  });
  return {
    database: () => database,
    open: (env: Record<string, string> = {}) => openAccounts({ settings: readSettings(env), database }),
  };
}

export async function post(accounts: Accounts, path: string, body: object, headers: Record<string, string> = {}) {
  const request = new Request(`http://127.0.0.1/api/auth/${path}`, {
    method: "POST",
    headers: { [CLIENT_ADDRESS_HEADER]: "192.0.2.1", ...headers },
  });
  const response = await accounts.handleAuth(request, body);
  const setCookie = response.headers.getSetCookie();
  const cookie = setCookie.map((line) => line.split(";")[0]).join("; ");
  return { status: response.status, headers: response.headers, json: await response.json(), setCookie, cookie };
}

export const signUp = (accounts: Accounts, name: string) => post(accounts, "sign-up/email", personNamed(name));
export const whoHas = (accounts: Accounts, { cookie }: { cookie: string }) =>
  accounts.identify(new Headers({ cookie }));
