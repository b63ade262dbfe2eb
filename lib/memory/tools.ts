import { z } from "zod";
import type { CoreServices } from "../capability.ts";
import { LONGEST_QUERY } from "../protocol/chats.ts";
import { Id } from "../protocol/ids.ts";
import { MemoryBody } from "../protocol/memory.ts";
import { defineTool } from "../tools/define-tool.ts";
import type { RunnableTool } from "../tools/tool.ts";
import { idMadeBy } from "./calls.ts";
import { explainExposure, exposureOf } from "./exposure.ts";
import { searchChats } from "./search-chats.ts";
import type { MemoryStore } from "./store.ts";

export function memoryTools(services: CoreServices, store: MemoryStore): RunnableTool[] {
  const remember = defineTool({
    name: "remember",
    description:
      "Keep one short, lasting fact or preference of the user's for their later chats: when they ask you to, or it " +
      "will clearly help again. No secrets, and nothing that only a page or a file says. The user sees each memory.",
    input: MemoryBody,
    contained: true,
    async execute({ text }, { userId, callId, signal }) {
      const own = idMadeBy(callId);
      const { id } = await store.add(userId, { id: own, text }, signal);
      return id === own ? { id } : { id, wasKnown: true };
    },
  });

  const forget = defineTool({
    name: "forget",
    description: "Remove a memory that is wrong or unwanted, by its id. To correct one, forget it and remember anew.",
    input: z.object({ id: Id }),
    contained: true,
    async execute({ id }, { userId, chatId, runId, signal }) {
      const found = await store.forget(userId, [id], { chatId, runId }, signal);
      if (found === 0) throw new Error(`No memory has the id ${id}.`);
      return "Forgotten.";
    },
  });

  const search = defineTool({
    name: "search_chats",
    description: "Search the user's other chats. It finds messages that hold every word, so give one to three words.",
    input: z.object({ query: z.string().min(1).max(LONGEST_QUERY) }),
    readOnly: true,
    execute: ({ query }, call) => searchChats(services, store, query, call),
  });

  const needsApproval: RunnableTool["needsApproval"] = async (_, { chatId }) => {
    const cause = await exposureOf(services.database, chatId);
    return cause ? { reason: explainExposure(cause) } : false;
  };
  return [remember, forget, search].map((tool) => ({ ...tool, needsApproval }));
}
