import { sql } from "drizzle-orm";
import type { Database } from "./database.ts";
import { chats } from "./schema/chats.ts";

/** Takes back "always allow", in everyone's chats, for the tools whose names match. */
export async function revokeGrants({ orm }: Database, matches: (tool: string) => boolean): Promise<void> {
  const allowed = sql`(${chats.options} -> 'allowedTools')`;
  const granted = await orm.selectDistinct({ tool: sql<string>`jsonb_array_elements_text(${allowed})` }).from(chats);
  const tools = granted.map(({ tool }) => tool).filter(matches);
  if (tools.length === 0) return;
  const revoked = sql`array(select jsonb_array_elements_text(${JSON.stringify(tools)}::jsonb))`;
  await orm
    .update(chats)
    .set({ options: sql`jsonb_set(${chats.options}, '{allowedTools}', ${allowed} - ${revoked})` })
    .where(sql`${allowed} ?| ${revoked}`);
}
