import { createHash, randomBytes, randomUUID } from "node:crypto";
import { and, eq } from "drizzle-orm";
import { apiKeys, users } from "../db/schema/accounts.ts";
import type { ApiKey } from "../protocol/accounts.ts";
import { Refusal } from "../protocol/errors.ts";
import type { Context, Holder } from "./context.ts";

export type ApiKeys = {
  list(userId: string): Promise<ApiKey[]>;
  /** The only time that the key itself is known. */
  create(userId: string, name: string): Promise<ApiKey & { key: string }>;
  revoke(userId: string, id: string): Promise<void>;
};

export const KEY_PREFIX = "saywhen_";
const KEYS_PER_USER = 100;
const USE_NOTED_EVERY_MS = 60_000;

/** A key has 192 random bits, so a fast hash is enough. */
const hashOf = (key: string): string => createHash("sha256").update(key).digest("hex");

const viewOf = ({ id, name, ending, createdAt, usedAt }: Omit<typeof apiKeys.$inferSelect, "hash">): ApiKey => ({
  id,
  name,
  ending,
  createdAt: createdAt.toISOString(),
  usedAt: usedAt?.toISOString(),
});

export async function ownerOfKey({ database: { orm } }: Context, key: string): Promise<Holder | undefined> {
  const isThisKey = eq(apiKeys.hash, hashOf(key));
  const [found] = await orm
    .select({ id: users.id, name: users.name, admin: users.admin, suspended: users.suspended, usedAt: apiKeys.usedAt })
    .from(apiKeys)
    .innerJoin(users, eq(users.id, apiKeys.userId))
    .where(isThisKey);
  if (!found) return undefined;
  const { usedAt, ...user } = found;
  if (user.suspended) return user;
  if (!usedAt || Date.now() - usedAt.getTime() > USE_NOTED_EVERY_MS) {
    await orm.update(apiKeys).set({ usedAt: new Date() }).where(isThisKey);
  }
  return user;
}

export function apiKeysIn({ settings, database: { orm }, cache }: Context): ApiKeys {
  const list = async (userId: string): Promise<ApiKey[]> =>
    (await orm.select().from(apiKeys).where(eq(apiKeys.userId, userId)).orderBy(apiKeys.createdAt)).map(viewOf);

  return {
    list,
    async create(userId, name) {
      if (!settings.auth.enabled) throw new Refusal("conflict", "Accounts are off, so programs need no key.");
      if ((await list(userId)).length >= KEYS_PER_USER) {
        throw new Refusal("conflict", `You have ${KEYS_PER_USER} keys. Revoke one first.`);
      }
      const key = KEY_PREFIX + randomBytes(24).toString("hex");
      const row = { id: randomUUID(), userId, name, ending: key.slice(-4), createdAt: new Date(), usedAt: null };
      await orm.insert(apiKeys).values({ ...row, hash: hashOf(key) });
      return { ...viewOf(row), key };
    },
    async revoke(userId, id) {
      const gone = await orm
        .delete(apiKeys)
        .where(and(eq(apiKeys.id, id), eq(apiKeys.userId, userId)))
        .returning({ id: apiKeys.id });
      if (gone.length === 0) throw new Refusal("not-found", "You have no such key.");
      cache.drop();
    },
  };
}
