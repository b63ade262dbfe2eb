import type { Logger } from "pino";
import type { Accounts } from "../accounts/open-accounts.ts";
import type { Agent } from "../agent/agent.ts";
import type { Chats } from "../chats/open-chats.ts";
import type { Database } from "../db/database.ts";
import type { Models } from "../models/model.ts";
import type { McpControl } from "../protocol/mcp.ts";
import type { Settings } from "../settings/settings.ts";

/** What the server opens once, and every route and page shares. */
export type Services = {
  settings: Settings;
  database: Database;
  agent: Agent;
  models: Models;
  mcp: McpControl;
  chats: Chats;
  accounts: Accounts;
  log: Logger;
  /** Counts one request of this user, and throws a `Refusal` if it is one too many. */
  countRequest(userId: string): Promise<void>;
};

// Next.js bundles its own copy of this module, so the two copies meet on `globalThis`.
const SERVICES = Symbol.for("saywhen.services");
const shared = globalThis as { [SERVICES]?: Services };

export function provideServices(services: Services): void {
  shared[SERVICES] = services;
}

export function currentServices(): Services {
  const services = shared[SERVICES];
  if (!services) throw new Error("Start Saywhen with `npm start` or `npm run dev`: Next.js alone opens no database.");
  return services;
}
