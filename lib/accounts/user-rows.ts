// The rows of an account, for all the ways in which one is made.
import { randomUUID } from "node:crypto";
import { and, eq } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { credentials, users } from "../db/schema/accounts.ts";
import { Refusal } from "../protocol/errors.ts";

export type UserRow = typeof users.$inferSelect;

/** Better Auth's name for signing in with a password. */
export const BY_PASSWORD = "credential";
export const BY_SSO = "sso";

export const addressTaken = (): Refusal =>
  new Refusal("conflict", "There is already an account with that email address.");

export const nameFrom = (email: string): string => email.slice(0, email.indexOf("@"));

export const hashPassword = async (password: string): Promise<string> =>
  (await import("better-auth/crypto")).hashPassword(password);

/** `undefined` if the id or the address is taken. */
export async function insertUser(tx: Orm, user: typeof users.$inferInsert): Promise<UserRow | undefined> {
  return (await tx.insert(users).values(user).onConflictDoNothing().returning())[0];
}

/** In place of the person's earlier one of this kind. */
export async function storeCredential(tx: Orm, row: Omit<typeof credentials.$inferInsert, "id">): Promise<void> {
  await tx
    .delete(credentials)
    .where(and(eq(credentials.userId, row.userId), eq(credentials.providerId, row.providerId)));
  await tx.insert(credentials).values({ id: randomUUID(), ...row });
}

export const storePassword = (tx: Orm, userId: string, hash: string): Promise<void> =>
  storeCredential(tx, { userId, accountId: userId, providerId: BY_PASSWORD, password: hash });
