import type { Extension, Turn } from "../agent/extension.ts";
import type { CoreServices } from "../capability.ts";
import { loadChat } from "../db/chat-rows.ts";

/** Both switches have to be on, and a sub-agent never has memory. */
export const hasMemory = ({ depth, profile, options }: Pick<Turn, "depth" | "profile" | "options">): boolean =>
  depth === 0 && profile.memory !== false && options.memory !== false;

/** `tools` are those of memory that the agent has. A program's own tool may have the name of another. */
export function honourSwitches({ database, accounts }: CoreServices, tools: string[]): Extension {
  return {
    beforeStep: (turn, offer) =>
      hasMemory(turn) ? offer : { ...offer, tools: offer.tools.filter(({ name }) => !tools.includes(name)) },
    async refuseCall({ chatId, userId, depth, options }, { name }) {
      if (!tools.includes(name)) return undefined;
      const [chat, profile] = await Promise.all([loadChat(database, chatId), accounts.profile(userId)]);
      return hasMemory({ depth, profile, options: chat?.options ?? options }) ? undefined : "memory is switched off";
    },
  };
}
