// A firing whose run is refused keeps its chat, with the message and the reason, so that it can be tried again there.
import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { firstTitle } from "../agent/loop/titles.ts";
import { stamp } from "../agent/streams/feed.ts";
import type { Orm } from "../db/database.ts";
import { chats, events, runs } from "../db/schema/chats.ts";
import type { UserMessage } from "../log/events.ts";
import type { Ending } from "../protocol/receipt.ts";
import { closeFiring, hasRun, lockChat } from "./firings.ts";

async function storeFailedRun(tx: Orm, id: string, text: string, ending: Ending): Promise<void> {
  const message: UserMessage = { id: randomUUID(), parts: [{ type: "text", text }] };
  const log = stamp([
    { type: "run.started", message },
    { type: "run.ended", ending },
  ]);
  const key = randomUUID();
  await tx.insert(runs).values({ key, chatId: id, id, status: "failed", length: log.length });
  await tx.insert(events).values(log.map((data, seq) => ({ runKey: key, seq, data })));
  await tx
    .update(chats)
    .set({ headKey: key, title: firstTitle(message) })
    .where(eq(chats.id, id));
}

/** False if it has not failed after all: another replica has started its run, or its chat is gone. */
export async function failToStart(tx: Orm, id: string, text: string, error: string): Promise<boolean> {
  const chat = await lockChat(tx, id);
  if (!chat) await closeFiring(tx, id, { status: "cancelled" });
  if (!chat || (await hasRun(tx, id))) return false;
  const ending: Ending = { status: "failed", reason: "provider", error };
  // Its owner may have written in the chat meanwhile.
  if (!chat.headKey) await storeFailedRun(tx, id, text, ending);
  await closeFiring(tx, id, ending);
  return true;
}
