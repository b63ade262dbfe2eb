import { sql } from "drizzle-orm";
import type { Database } from "./database.ts";
import { chats } from "./schema/chats.ts";
import { schedules } from "./schema/schedules.ts";

/** Takes back "always allow", in everyone's schedules and chats, for the tools whose names match. */
export async function revokeGrants({ orm }: Database, matches: (tool: string) => boolean): Promise<void> {
  // Schedules come first, because a firing copies their grants to a chat.
  for (const table of [schedules, chats]) {
    const allowed = sql`(${table.options} -> 'allowedTools')`;
    const granted = await orm.selectDistinct({ tool: sql<string>`jsonb_array_elements_text(${allowed})` }).from(table);
    const tools = granted.map(({ tool }) => tool).filter(matches);
    if (tools.length === 0) continue;
    const revoked = sql`array(select jsonb_array_elements_text(${JSON.stringify(tools)}::jsonb))`;
    await orm
      .update(table)
      .set({ options: sql`jsonb_set(${table.options}, '{allowedTools}', ${allowed} - ${revoked})` })
      .where(sql`${allowed} ?| ${revoked}`);
  }
}
