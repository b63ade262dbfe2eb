import { eq } from "drizzle-orm";
import type { Documents } from "../protocol/providers.ts";
import type { Database } from "./database.ts";
import { documents } from "./schema/documents.ts";

export function documentsIn({ orm }: Database): Documents {
  return {
    async get<T extends object>(key: string): Promise<T | undefined> {
      const [row] = await orm.select().from(documents).where(eq(documents.key, key));
      return row?.value as T | undefined;
    },
    async set(key, value) {
      await orm.insert(documents).values({ key, value }).onConflictDoUpdate({ target: documents.key, set: { value } });
    },
    async setIfAbsent<T extends object>(key: string, value: T): Promise<T> {
      // Setting the key to itself makes the statement return the row that is already there.
      const [row] = await orm
        .insert(documents)
        .values({ key, value })
        .onConflictDoUpdate({ target: documents.key, set: { key } })
        .returning();
      return row?.value as T;
    },
  };
}
