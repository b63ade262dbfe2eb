import { randomBytes, randomUUID } from "node:crypto";
import { and, eq, inArray, sql } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { readMigrations, tablesMadeBy } from "../db/migrate.ts";
import { credentials, sessions, users } from "../db/schema/accounts.ts";
import { chats, runs } from "../db/schema/chats.ts";
import type { Person, PersonBody, PersonChange, SignUp, WaysIn } from "../protocol/accounts.ts";
import { Refusal } from "../protocol/errors.ts";
import { LOCAL_USER } from "../protocol/providers.ts";
import { pauseSchedulesOf } from "../schedules/suspension.ts";
import type { Context } from "./context.ts";
import { withLimitsChange } from "./limits.ts";
import {
  addressTaken,
  BY_PASSWORD,
  BY_SSO,
  hashPassword,
  insertUser,
  storePassword,
  type UserRow,
} from "./user-rows.ts";

export type People = {
  list(): Promise<Person[]>;
  find(id: string): Promise<Person | undefined>;
  waysIn(id: string): Promise<WaysIn>;
  suspendedIds(): Promise<string[]>;
  signUpState(): Promise<SignUp>;
  /** What visitors do for themselves. */
  signUp(body: PersonBody): Promise<Person>;
  /** What an administrator does for someone. */
  add(body: PersonBody): Promise<Person>;
  /** A new password signs the person out everywhere. */
  change(id: string, change: PersonChange): Promise<Person>;
  /** Deletes the person with all that is theirs. `stop` must end the run of the chat that it is given. */
  remove(id: string, stop: (chatId: string) => Promise<unknown>): Promise<void>;
  /** Gives a new random password to the account with this email, or else to the first account, and lets it in. */
  recover(email?: string): Promise<{ email: string; password: string }>;
};

const unknownPerson = (): Refusal => new Refusal("not-found", "There is no such account.");
const closed = (): Refusal => new Refusal("forbidden", "Sign-up is closed. Ask the administrator for an account.");

const personOf = ({ id, name, email, admin, suspended, ssoMayJoin, limits }: UserRow): Person => ({
  id,
  name,
  email,
  admin,
  first: id === LOCAL_USER,
  suspended,
  ssoMayJoin,
  ...limits,
});

/** The rows are locked, so two administrators who suspend each other at once cannot both succeed. */
async function refuseIfLastAdmin(tx: Orm, id: string): Promise<void> {
  const active = await tx
    .select({ id: users.id })
    .from(users)
    .where(and(eq(users.admin, true), eq(users.suspended, false)))
    .orderBy(users.id)
    .for("no key update");
  if (active.length === 1 && active[0]?.id === id)
    throw new Refusal("conflict", "This is the last administrator who can sign in. Name another one first.");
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
  /** By its address or by a group, so that no visitor can take it. */
  const isFirstNamed = Boolean(settings.auth.firstAccount || settings.auth.sso?.adminGroups.length);

  async function find(id: string): Promise<Person | undefined> {
    return (await orm.select().from(users).where(eq(users.id, id))).map(personOf)[0];
  }

  async function signUpState(): Promise<SignUp> {
    if (!isFirstNamed && !(await find(LOCAL_USER))) return "first";
    return settings.auth.signup === "open" ? "open" : "closed";
  }

  async function create({ name, email, password }: PersonBody, by: "visitor" | "admin"): Promise<Person> {
    if (!settings.auth.enabled) throw new Refusal("conflict", "Accounts are off. Set SAYWHEN_AUTH=on and restart.");
    const hash = await hashPassword(password);
    return database.transaction(async (tx) => {
      const user = { name, email, ssoMayJoin: by === "admin" };
      // The first account takes the id that owns everything so far. No row has to move, not even a running
      // chat's, and the primary key decides between two who sign up at once.
      const first = isFirstNamed ? undefined : await insertUser(tx, { ...user, id: LOCAL_USER, admin: true });
      if (!first && by === "visitor" && settings.auth.signup !== "open") throw closed();
      const row = first ?? (await insertUser(tx, { ...user, id: randomUUID() }));
      if (!row) throw addressTaken();
      await storePassword(tx, row.id, hash);
      return personOf(row);
    });
  }

  async function change(
    id: string,
    { password, admin, suspended, ssoMayJoin, ...limits }: PersonChange,
  ): Promise<Person> {
    if (id === LOCAL_USER && admin === false)
      throw new Refusal("conflict", "The first account stays an administrator.");
    const hash = password === undefined ? undefined : await hashPassword(password);
    const person = await database.transaction(async (tx) => {
      if (suspended || admin === false) await refuseIfLastAdmin(tx, id);
      const [before] = await tx.select().from(users).where(eq(users.id, id)).for("no key update");
      if (!before) throw unknownPerson();
      const changed = {
        admin: admin ?? before.admin,
        suspended: suspended ?? before.suspended,
        ssoMayJoin: ssoMayJoin ?? before.ssoMayJoin,
        limits: withLimitsChange(before.limits, limits),
      };
      await tx
        .update(users)
        .set({ ...changed, updatedAt: new Date() })
        .where(eq(users.id, id));
      if (suspended) await pauseSchedulesOf(tx, id);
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
    add: (body) => create(body, "admin"),
    change,

    async waysIn(id) {
      const ways = await orm.select({ by: credentials.providerId }).from(credentials).where(eq(credentials.userId, id));
      return { password: ways.some(({ by }) => by === BY_PASSWORD), sso: ways.some(({ by }) => by === BY_SSO) };
    },

    async suspendedIds() {
      return (await orm.select({ id: users.id }).from(users).where(eq(users.suspended, true))).map(({ id }) => id);
    },

    async signUp(body) {
      if ((await signUpState()) === "closed") throw closed();
      return create(body, "visitor");
    },

    async remove(id, stop) {
      if (id === LOCAL_USER) throw new Refusal("conflict", "The first account cannot be removed.");
      if (!(await find(id))) throw unknownPerson();
      // The account goes last: if anything fails before that, it is still listed and can be removed again.
      await change(id, { suspended: true });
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
      await change(row.id, { password, suspended: false });
      return { email: row.email, password };
    },
  };
}
