// A person's edits and undos follow the ending of a run, so a later export can have more of a run that is stored here.
import { desc, eq, sql } from "drizzle-orm";
import type { Orm } from "../../db/database.ts";
import { arrayLiteral } from "../../db/read-runs.ts";
import { chats, events, runs } from "../../db/schema/chats.ts";
import type { RunEvent } from "../../log/events.ts";
import { fileEventNumbers } from "../../log/files.ts";
import { type Adopted, withAdopted } from "./adopt-files.ts";
import type { ImportedChat } from "./imported-chat.ts";

type StoredNode = { key: string; id: string; parentKey: string | null };
type LaterEdits = { key: string; length: number; edits: RunEvent[] };

const isEdit = ({ type }: RunEvent): boolean => type === "file.edited" || type === "changes.undone";

/** Those that are newer than all that their run has here. A run with a child never changes, and gets none. */
export async function findLaterEdits(orm: Orm, chat: ImportedChat, tree: StoredNode[]): Promise<LaterEdits[]> {
  const parents = new Set(tree.map(({ parentKey }) => parentKey));
  const leaves = new Map(tree.filter(({ key }) => !parents.has(key)).map(({ id, key }) => [id, key]));
  const found: LaterEdits[] = [];
  for (const run of chat.runs) {
    const key = leaves.get(run.id);
    if (!key || !run.events.some(isEdit)) continue;
    const [last] = await orm.select().from(events).where(eq(events.runKey, key)).orderBy(desc(events.seq)).limit(1);
    if (!last) continue;
    const edits = run.events.filter((event) => isEdit(event) && event.at > last.data.at);
    if (edits.length > 0) found.push({ key, length: last.seq + 1, edits });
  }
  return found;
}

/** The chat's row must be locked. */
export async function appendLaterEdits(tx: Orm, chatId: string, found: LaterEdits[], adopted: Adopted): Promise<void> {
  for (const { key, length, edits } of found) {
    const added = edits.flatMap((event) => withAdopted(event, adopted) ?? []);
    for (const [index, data] of added.entries())
      await tx.insert(events).values({ runKey: key, seq: length + index, data });
    const fileEvents = sql`${runs.fileEvents} || ${arrayLiteral(fileEventNumbers(added, length))}::text::int[]`;
    await tx
      .update(runs)
      .set({ length: length + added.length, fileEvents })
      .where(eq(runs.key, key));
    await tx
      .update(chats)
      .set({ fileEdits: sql`${chats.fileEdits} + 1` })
      .where(eq(chats.id, chatId));
  }
}
