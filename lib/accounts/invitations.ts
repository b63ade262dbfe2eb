import { hash, randomBytes, randomUUID } from "node:crypto";
import { and, eq, isNull } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { invitations, users } from "../db/schema/accounts.ts";
import type { Invitation, PersonBody } from "../protocol/accounts.ts";
import { Refusal } from "../protocol/errors.ts";
import type { Context } from "./context.ts";
import { addressTaken, hashPassword, insertUser, storePassword } from "./user-rows.ts";

type Row = typeof invitations.$inferSelect;

export type Invitations = {
  /** Those that are neither used nor revoked. */
  list(): Promise<Invitation[]>;
  /** The only time that the token is known. It revokes an earlier invitation of the same address. */
  create(email: string): Promise<Invitation & { token: string }>;
  revoke(id: string): Promise<void>;
  /** Whom it invites. If it cannot be used, a `Refusal` says why. */
  addressOf(token: string): Promise<string>;
  /** Makes the account. */
  accept(token: string, body: PersonBody): Promise<void>;
};

const WEEK_MS = 7 * 24 * 60 * 60_000;
const isPending = and(eq(invitations.revoked, false), isNull(invitations.userId));

const viewOf = ({ id, email, expiresAt }: Pick<Row, "id" | "email" | "expiresAt">): Invitation => ({
  id,
  email,
  expiresAt: expiresAt.toISOString(),
});

/** In a transaction it locks the row, so that of two who use a link at once the second finds it used. */
async function usable(orm: Orm, token: string): Promise<Row> {
  const [row] = await orm
    .select()
    .from(invitations)
    .where(eq(invitations.hash, hash("sha256", token)))
    .for("update");
  const askAgain = "Ask your administrator for a new one.";
  if (!row) throw new Refusal("not-found", `There is no such invitation. Check that the link is whole. ${askAgain}`);
  if (row.userId) throw new Refusal("forbidden", "This invitation has been used. If that was you, sign in.");
  if (row.revoked) throw new Refusal("forbidden", `This invitation was revoked. ${askAgain}`);
  if (row.expiresAt.getTime() <= Date.now()) throw new Refusal("forbidden", `This invitation has expired. ${askAgain}`);
  return row;
}

export function invitationsIn({ settings, database }: Context): Invitations {
  const { orm } = database;
  return {
    list: async () =>
      (await orm.select().from(invitations).where(isPending).orderBy(invitations.expiresAt)).map(viewOf),

    async create(email) {
      if (!settings.auth.enabled) throw new Refusal("conflict", "Accounts are off. Set SAYWHEN_AUTH=on and restart.");
      if (!settings.auth.passwords)
        throw new Refusal("conflict", "Passwords are off, so people sign in with SSO and need no invitation.");
      if ((await orm.$count(users, eq(users.email, email))) > 0) throw addressTaken();
      const token = randomBytes(24).toString("base64url");
      const row = { id: randomUUID(), email, expiresAt: new Date(Date.now() + WEEK_MS) };
      await database.transaction(async (tx) => {
        await tx
          .update(invitations)
          .set({ revoked: true })
          .where(and(isPending, eq(invitations.email, email)));
        await tx.insert(invitations).values({ ...row, hash: hash("sha256", token) });
      });
      return { ...viewOf(row), token };
    },

    async revoke(id) {
      const revoked = await orm
        .update(invitations)
        .set({ revoked: true })
        .where(and(eq(invitations.id, id), isNull(invitations.userId)))
        .returning({ id: invitations.id });
      if (revoked.length === 0) throw new Refusal("not-found", "There is no such invitation, or it has been used.");
    },

    addressOf: async (token) => (await usable(orm, token)).email,

    async accept(token, { name, email, password }) {
      const passwordHash = await hashPassword(password);
      await database.transaction(async (tx) => {
        const invitation = await usable(tx, token);
        if (invitation.email !== email) throw new Refusal("forbidden", "This invitation is for another email address.");
        const user = await insertUser(tx, { id: randomUUID(), name, email, ssoMayJoin: true });
        if (!user) throw addressTaken();
        await storePassword(tx, user.id, passwordHash);
        await tx.update(invitations).set({ userId: user.id }).where(eq(invitations.id, invitation.id));
      });
    },
  };
}
