// A capability is a folder under lib/ that exports one of these, and a line in `compose.ts`.
import type { Accounts } from "./accounts/open-accounts.ts";
import type { Agent } from "./agent/agent.ts";
import type { Extension } from "./agent/extension.ts";
import type { Chats } from "./chats/open-chats.ts";
import type { Database } from "./db/database.ts";
import type { Route } from "./http/route.ts";
import type { Models } from "./models/model.ts";
import type { McpControl } from "./protocol/mcp.ts";
import type { Documents } from "./protocol/providers.ts";
import type { Settings } from "./settings/settings.ts";
import type { OpenMeter } from "./spending/open-meter.ts";
import type { BuiltIn } from "./tools/built-in/catalog.ts";

/** What is opened once, and every capability may use. */
export type CoreServices = {
  settings: Settings;
  database: Database;
  documents: Documents;
  accounts: Accounts;
  models: Models;
  /** Every request to a model goes through it. */
  meter: OpenMeter;
  mcp: McpControl;
  chats: Chats;
  /** Reports a failure in the background. */
  onError(doing: string, error: unknown): void;
};

/** How a program's agent differs from the app's. */
export type AgentTraits = {
  /** It has replaced Saywhen's system text. */
  hasOwnSystemText: boolean;
  /** It has replaced each person's instructions. */
  hasOwnInstructions: boolean;
  hasBuiltIn(name: string): boolean;
};

/** Making one does nothing yet: it asks no database and sets no timer. */
export type Capability = {
  routes?(agent: Agent): Route[];
  /** By name. The app offers them all, and a program those that it lists in `builtIns`. */
  tools?: Record<string, BuiltIn>;
  extensions?(agent: AgentTraits): Extension[];
  /** Begins work in the background. Returns the function that ends it. */
  start?(agent: Agent): () => Promise<void>;
  /** The same, for work that only the server does, and never a command of the terminal or someone's program. */
  startInServer?(agent: Agent): () => Promise<void>;
};
