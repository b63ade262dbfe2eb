import type { Logger } from "pino";
import type { Accounts } from "../accounts/open-accounts.ts";
import type { Agent } from "../agent/agent.ts";
import type { Admission } from "../http/admission.ts";
import type { Settings } from "../settings/settings.ts";

/** What the server's HTTP side and its WebSocket share. */
export type ServerParts = {
  settings: Settings;
  accounts: Accounts;
  agent: Agent;
  admission: Admission;
  log: Logger;
  /** Logs an error that nobody foresaw. */
  onError(error: unknown): void;
};
