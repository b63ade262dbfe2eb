import type { Extension } from "../agent/extension.ts";
import { changesOf } from "./calls.ts";
import type { MemoryStore } from "./store.ts";

export const undoMemories = (store: MemoryStore): Extension => ({
  undoable(run) {
    const { added, forgotten } = changesOf(run);
    if (added.length + forgotten.length === 0) return undefined;
    return {
      what: "memory",
      async apply({ userId, chatId }, redo) {
        const by = { chatId, runId: run.id };
        await store.forget(userId, redo ? forgotten : added, by);
        await store.bringBack(userId, redo ? added : forgotten, by);
      },
    };
  },
});
