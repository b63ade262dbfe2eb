import { openParts } from "../compose.ts";
import { LOCAL_USER } from "../protocol/providers.ts";
import { readEnvironment } from "../settings/read-environment.ts";
import { readSettings } from "../settings/read-settings.ts";
import type { Environment } from "../settings/variables.ts";
import { checkedChatId, openChat } from "./chat.ts";
import { openLanes } from "./lanes.ts";
import type { Agent, AgentOptions } from "./types.ts";

export { type ErrorCode, Refusal } from "../protocol/errors.ts";
export type { ChatChunk, ChatMessage } from "../protocol/messages.ts";
export type { Answer, Hook, Outcome, Question, Receipt } from "../protocol/receipt.ts";
export { RunFailed } from "./run-failed.ts";
export type * from "./types.ts";

function environmentOf({
  env,
  dataDir,
  databaseUrl,
}: Pick<AgentOptions, "env" | "dataDir" | "databaseUrl">): Environment {
  return {
    ...readEnvironment(),
    // A program that names a folder means that folder, whatever database its environment has.
    ...(dataDir && { SAYWHEN_DATA_DIR: dataDir, DATABASE_URL: undefined, POSTGRES_URL: undefined }),
    ...(databaseUrl && { DATABASE_URL: databaseUrl }),
    ...env,
  };
}

/** Settings come from the environment, and `options` override them. */
export async function openAgent<Inputs>(options: AgentOptions<Inputs> = {}): Promise<Agent> {
  const { model, tools, instructions, onBlocked, onTrouble } = options;
  const parts = await openParts({
    settings: readSettings(environmentOf(options)),
    model: typeof model === "string" ? undefined : model,
    tools: tools && (await (await import("./own-tools.ts")).runnableTools(tools)),
    profile: { ...(typeof model === "string" && { defaultModel: { model } }), ...(instructions && { instructions }) },
    observer: { onSettled() {}, onError: (doing, error) => onTrouble?.(doing, error) },
  });
  const lanes = openLanes();
  let closed: Promise<void> | undefined;
  return {
    chat: (id = crypto.randomUUID()) => openChat(id, parts.agent.chat(checkedChatId(id), LOCAL_USER), lanes, onBlocked),
    close() {
      lanes.close();
      closed ??= parts.close();
      return closed;
    },
  };
}
