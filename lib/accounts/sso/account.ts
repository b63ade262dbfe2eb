// Which account a person from the issuer gets.
import { randomUUID } from "node:crypto";
import { and, eq, sql } from "drizzle-orm";
import type { Orm } from "../../db/database.ts";
import { credentials, users } from "../../db/schema/accounts.ts";
import { LOCAL_USER } from "../../protocol/providers.ts";
import type { Context } from "../context.ts";
import { BY_SSO, insertUser, nameFrom, storeCredential, type UserRow } from "../user-rows.ts";
import type { Identity } from "./identity.ts";
import { TurnedAway } from "./turned-away.ts";

async function knownAccount(tx: Orm, subject: string): Promise<UserRow | undefined> {
  const [found] = await tx
    .select({ users })
    .from(credentials)
    .innerJoin(users, eq(users.id, credentials.userId))
    .where(and(eq(credentials.providerId, BY_SSO), eq(credentials.accountId, subject)));
  return found?.users;
}

async function joinOrMake(tx: Orm, identity: Identity, signedInAs: string | undefined): Promise<UserRow> {
  const { subject, email, verified, name = nameFrom(email), admin } = identity;
  const [existing] = await tx.select().from(users).where(eq(users.email, email)).for("no key update");
  if (existing && !verified) throw new TurnedAway("unverified");
  // Whoever signed up by themselves may have typed someone else's address, and still knows the password.
  if (existing && !existing.ssoMayJoin && existing.id !== signedInAs) throw new TurnedAway("taken");
  const row =
    existing ??
    (admin === false ? undefined : await insertUser(tx, { id: LOCAL_USER, name, email, admin: true })) ??
    (await insertUser(tx, { id: randomUUID(), name, email }));
  if (!row) throw new TurnedAway("taken");
  await storeCredential(tx, { userId: row.id, providerId: BY_SSO, accountId: subject });
  await tx.update(users).set({ ssoMayJoin: false }).where(eq(users.id, row.id));
  return row;
}

/** Afterwards an account has `identity.subject` among its credentials. If it throws, nothing has changed. */
export async function prepareAccount(
  { database, cache }: Context,
  identity: Identity,
  signedInAs: string | undefined,
): Promise<void> {
  const hasChanged = await database.transaction(async (tx) => {
    // A first sign-in on two devices at once makes one account.
    await tx.execute(sql`select pg_advisory_xact_lock(hashtext(${identity.subject}))`);
    const row = (await knownAccount(tx, identity.subject)) ?? (await joinOrMake(tx, identity, signedInAs));
    if (signedInAs && row.id !== signedInAs) throw new TurnedAway("other-person");
    if (row.suspended) throw new TurnedAway("suspended");
    const { name = row.name } = identity;
    const admin = row.id === LOCAL_USER || (identity.admin ?? row.admin);
    if (name === row.name && admin === row.admin) return false;
    await tx.update(users).set({ name, admin, updatedAt: new Date() }).where(eq(users.id, row.id));
    return true;
  });
  if (hasChanged) cache.drop();
}
