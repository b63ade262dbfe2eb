import type { MemoryStore } from "../../memory/store.ts";
import { isRefusal } from "../../protocol/errors.ts";
import { Memory } from "../../protocol/memory.ts";
import { LEFT_OUT, type LeaveOut } from "./imported-chat.ts";

/** Adds those of an export's memories that the person lacks, and gives their number. Their chats know them by id. */
export async function adoptMemories(
  store: MemoryStore,
  userId: string,
  exported: unknown[],
  leaveOut: LeaveOut,
): Promise<number> {
  const here = await store.list(userId);
  const before = here.length;
  for (const item of exported) {
    const memory = Memory.safeParse(item).data;
    if (memory && here.some(({ id, text }) => id === memory.id || text === memory.text)) continue;
    const stored =
      memory &&
      (await store
        .add(userId, memory)
        .catch((error: unknown) => (isRefusal(error) ? undefined : Promise.reject(error))));
    if (stored) here.push(stored);
    else leaveOut(LEFT_OUT.memories);
  }
  return here.length - before;
}
