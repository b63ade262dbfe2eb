import { eq } from "drizzle-orm";
import type { Documents } from "../protocol/providers.ts";
import type { Database, Orm } from "./database.ts";
import { documents } from "./schema/documents.ts";

/** Setting the key to itself makes the statement lock and return a row that is already there. */
async function setIfAbsent<T extends object>(orm: Orm, key: string, value: T): Promise<T> {
  const [row] = await orm
    .insert(documents)
    .values({ key, value })
    .onConflictDoUpdate({ target: documents.key, set: { key } })
    .returning();
  return row?.value as T;
}

export function documentsIn({ orm, transaction }: Database): Documents {
  return {
    async get<T extends object>(key: string): Promise<T | undefined> {
      const [row] = await orm.select().from(documents).where(eq(documents.key, key));
      return row?.value as T | undefined;
    },
    async set(key, value) {
      await orm.insert(documents).values({ key, value }).onConflictDoUpdate({ target: documents.key, set: { value } });
    },
    update: (key, initial, change) =>
      transaction(async (tx) => {
        const value = change(await setIfAbsent(tx, key, initial));
        await tx.update(documents).set({ value }).where(eq(documents.key, key));
      }),
    setIfAbsent: (key, value) => setIfAbsent(orm, key, value),
  };
}
