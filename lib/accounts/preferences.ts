import { eq } from "drizzle-orm";
import { preferences } from "../db/schema/accounts.ts";
import type { Preferences, PreferencesBody } from "../protocol/accounts.ts";
import type { Context } from "./context.ts";

export async function readPreferences({ database }: Context, userId: string): Promise<Preferences> {
  const [row] = await database.orm.select().from(preferences).where(eq(preferences.userId, userId));
  return {
    instructions: row?.instructions?.trim() ? row.instructions : undefined,
    onDisconnect: row?.onDisconnect ?? "stop",
    defaultModel: row?.defaultModel ?? undefined,
    maxCost: row?.maxCost ?? undefined,
    memory: row?.memory ?? undefined,
    hasMemories: row?.hasMemories || undefined,
  };
}

export async function setPreferences(context: Context, userId: string, change: PreferencesBody): Promise<void> {
  const row = { ...change, userId };
  await context.database.orm
    .insert(preferences)
    .values(row)
    .onConflictDoUpdate({ target: preferences.userId, set: row });
  context.cache.drop();
}
