import { randomBytes, randomUUID } from "node:crypto";
import { and, eq, inArray, sql } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { readMigrations, tablesMadeBy } from "../db/migrate.ts";
import { apiKeys, credentials, sessions, users } from "../db/schema/accounts.ts";
import { chats, runs } from "../db/schema/chats.ts";
import type { Person, PersonBody, PersonChange, SignUp } from "../protocol/accounts.ts";
import { Refusal } from "../protocol/errors.ts";
import { LOCAL_USER } from "../protocol/providers.ts";
import type { Context } from "./context.ts";
import { withLimitsChange } from "./limits.ts";

type Row = typeof users.$inferSelect;

export type People = {
  list(): Promise<Person[]>;
  find(id: string): Promise<Person | undefined>;
  signUpState(): Promise<SignUp>;
  /** What visitors do for themselves. */
  signUp(body: PersonBody): Promise<Person>;
  /** What an administrator does for someone. */
  add(body: PersonBody): Promise<Person>;
  /** A new password signs the person out everywhere. */
  change(id: string, change: PersonChange): Promise<Person>;
  /** Deletes the person with all that is theirs. `stop` must end the run of the chat that it is given. */
  remove(id: string, stop: (chatId: string) => Promise<unknown>): Promise<void>;
  /** Gives a new random password to the account with this email, or else to the first account. */
  recover(email?: string): Promise<{ email: string; password: string }>;
};

/** Better Auth's name for signing in with a password. */
const BY_PASSWORD = "credential";

const unknownPerson = (): Refusal => new Refusal("not-found", "There is no such account.");
const closed = (): Refusal => new Refusal("forbidden", "Sign-up is closed. Ask the administrator for an account.");
const hashOf = async (password: string): Promise<string> => (await import("better-auth/crypto")).hashPassword(password);

const personOf = ({ id, name, email, admin, limits }: Row): Person => ({
  id,
  name,
  email,
  admin,
  first: id === LOCAL_USER,
  ...limits,
});

async function storePassword(tx: Orm, userId: string, hash: string): Promise<void> {
  await tx.delete(credentials).where(and(eq(credentials.userId, userId), eq(credentials.providerId, BY_PASSWORD)));
  await tx
    .insert(credentials)
    .values({ id: randomUUID(), userId, accountId: userId, providerId: BY_PASSWORD, password: hash });
}

/** Asks the database which of Saywhen's tables have an owner, so that a new one cannot be forgotten. */
async function deleteOwnedRows(tx: Orm, userId: string): Promise<void> {
  const isOurs = inArray(sql`table_name::text`, tablesMadeBy(readMigrations()));
  const tables = await tx
    .select({ name: sql<string>`table_name::text` })
    .from(sql`information_schema.columns`)
    .where(sql`column_name = 'user_id' and table_schema = current_schema() and ${isOurs}`);
  for (const { name } of tables) await tx.execute(sql`delete from ${sql.identifier(name)} where user_id = ${userId}`);
}

export function peopleIn({ settings, database, cache }: Context): People {
  const { orm } = database;

  async function find(id: string): Promise<Person | undefined> {
    return (await orm.select().from(users).where(eq(users.id, id))).map(personOf)[0];
  }

  async function signUpState(): Promise<SignUp> {
    if (!(await find(LOCAL_USER))) return "first";
    return settings.auth.signup === "open" ? "open" : "closed";
  }

  async function create({ name, email, password }: PersonBody, onlyAsFirst: boolean): Promise<Person> {
    if (!settings.auth.enabled) throw new Refusal("conflict", "Accounts are off. Set SAYWHEN_AUTH=on and restart.");
    const hash = await hashOf(password);
    return database.transaction(async (tx) => {
      const insert = async (id: string, admin: boolean): Promise<Row | undefined> =>
        (await tx.insert(users).values({ id, name, email, admin }).onConflictDoNothing().returning())[0];
      // The first account takes the id that owns everything so far. No row has to move, not even a running
      // chat's, and the primary key decides between two who sign up at once.
      const first = await insert(LOCAL_USER, true);
      if (!first && onlyAsFirst) throw closed();
      const row = first ?? (await insert(randomUUID(), false));
      if (!row) throw new Refusal("conflict", "There is already an account with that email address.");
      await storePassword(tx, row.id, hash);
      return personOf(row);
    });
  }

  async function change(id: string, { password, admin, ...limits }: PersonChange): Promise<Person> {
    if (id === LOCAL_USER && admin === false)
      throw new Refusal("conflict", "The first account stays an administrator.");
    const hash = password === undefined ? undefined : await hashOf(password);
    const person = await database.transaction(async (tx) => {
      const [before] = await tx.select().from(users).where(eq(users.id, id)).for("no key update");
      if (!before) throw unknownPerson();
      const changed = { admin: admin ?? before.admin, limits: withLimitsChange(before.limits, limits) };
      await tx
        .update(users)
        .set({ ...changed, updatedAt: new Date() })
        .where(eq(users.id, id));
      if (hash) {
        await storePassword(tx, id, hash);
        await tx.delete(sessions).where(eq(sessions.userId, id));
      }
      return personOf({ ...before, ...changed });
    });
    cache.drop();
    return person;
  }

  return {
    list: async () => (await orm.select().from(users).orderBy(users.createdAt, users.id)).map(personOf),
    find,
    signUpState,
    add: (body) => create(body, false),
    change,

    async signUp(body) {
      if ((await signUpState()) === "closed") throw closed();
      return create(body, settings.auth.signup !== "open");
    },

    async remove(id, stop) {
      if (id === LOCAL_USER) throw new Refusal("conflict", "The first account cannot be removed.");
      if (!(await find(id))) throw unknownPerson();
      // The account goes last: if anything fails before that, it is still listed and can be removed again.
      await change(id, { password: randomUUID() });
      await orm.delete(apiKeys).where(eq(apiKeys.userId, id));
      cache.drop();
      const busy = await orm
        .select({ id: chats.id })
        .from(runs)
        .innerJoin(chats, eq(chats.id, runs.chatId))
        .where(and(eq(chats.userId, id), inArray(runs.status, ["running", "blocked"])));
      await Promise.all(busy.map((chat) => stop(chat.id)));
      await database.transaction(async (tx) => {
        await deleteOwnedRows(tx, id);
        await tx.delete(users).where(eq(users.id, id));
      });
      cache.drop();
    },

    async recover(email) {
      const isWanted = email === undefined ? eq(users.id, LOCAL_USER) : eq(users.email, email.trim().toLowerCase());
      const [row] = await orm.select().from(users).where(isWanted);
      if (!row) throw email === undefined ? new Refusal("not-found", "Nobody has an account yet.") : unknownPerson();
      const password = randomBytes(12).toString("base64url");
      await change(row.id, { password });
      return { email: row.email, password };
    },
  };
}
