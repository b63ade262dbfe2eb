import type { Extension } from "../../agent/extension.ts";
import { loadChat } from "../../db/chat-rows.ts";
import type { Database } from "../../db/database.ts";

/** "Always allow". It is read anew for each call, because it can be taken back while a run goes on or waits. */
export function honourGrants(database: Database): Extension {
  return {
    async beforeCall({ chatId }, { tool }, verdict) {
      if (verdict !== "ask") return verdict;
      return (await loadChat(database, chatId))?.options.allowedTools.includes(tool.name) ? "run" : "ask";
    },
  };
}
