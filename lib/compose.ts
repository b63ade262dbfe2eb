// Puts Saywhen together, the same way for the server, the terminal and the library.
import { type Accounts, openAccounts } from "./accounts/open-accounts.ts";
import { providerRoutes } from "./accounts/provider-routes.ts";
import { accountRoutes } from "./accounts/routes.ts";
import type { Agent, AgentObserver } from "./agent/agent.ts";
import type { AgentParts } from "./agent/runtime.ts";
import { startAgent } from "./agent/start-agent.ts";
import { chatExtensions } from "./chats/extensions/chat-extensions.ts";
import { type Chats, openChats } from "./chats/open-chats.ts";
import { chatRoutes } from "./chats/routes.ts";
import type { Database } from "./db/database.ts";
import { documentsIn } from "./db/documents.ts";
import { openDatabase } from "./db/open-database.ts";
import { revokeGrants } from "./db/revoke-grants.ts";
import { fileRoutes } from "./files/routes.ts";
import { agentRoutes } from "./http/agent-routes.ts";
import { healthRoute } from "./http/health-route.ts";
import { withOpenApi } from "./http/openapi.ts";
import type { Route } from "./http/route.ts";
import type { Models } from "./models/model.ts";
import { modelsOf, type OwnModel } from "./models/models-of.ts";
import { openModels } from "./models/open-models.ts";
import { addressesOf } from "./models/provider-addresses.ts";
import type { McpControl } from "./protocol/mcp.ts";
import type { Profile } from "./protocol/providers.ts";
import type { Settings } from "./settings/settings.ts";
import { mcpRoutes } from "./tools/mcp/routes.ts";
import { type Offer, openToolbox } from "./tools/open-toolbox.ts";
import { withToolInstructions } from "./tools/tool-instructions.ts";

export type Parts = {
  database: Database;
  accounts: Accounts;
  models: Models;
  mcp: McpControl;
  chats: Chats;
  agent: Agent;
};

/** The whole API: a line for each capability. */
export const routesOf = ({ database, accounts, models, mcp, chats, agent }: Parts): Route[] =>
  withOpenApi([
    healthRoute(database),
    ...agentRoutes(agent),
    ...chatRoutes(chats, agent),
    ...fileRoutes(chats),
    ...accountRoutes(accounts, agent),
    ...providerRoutes(accounts, models),
    ...mcpRoutes(mcp),
  ]);

/** What a program brings in place of Saywhen's own. */
export type OwnParts = Offer &
  Partial<Pick<AgentParts, "system" | "settings">> & {
    model?: OwnModel;
    /** In place of the stored preferences. */
    profile?: Partial<Profile>;
  };

export type OpenParts = Parts & {
  /** An agent over the same chats and runs. */
  agentWith(own: OwnParts): Agent;
  /** Ends this process's runs, then its MCP servers and connections, and last the database. */
  close(): Promise<void>;
};

export async function openParts({
  settings,
  observer,
}: {
  settings: Settings;
  observer: AgentObserver;
}): Promise<OpenParts> {
  const database = await openDatabase(settings);
  try {
    const documents = documentsIn(database);
    const accounts = await openAccounts({ settings, database });
    const models = openModels({ settings, documents });
    const { seal, unseal } = accounts;
    const onError = (error: Error) => observer.onError("using an MCP server", error);
    const toolbox = openToolbox({
      settings,
      documents,
      seal,
      unseal,
      onError,
      revokeGrants: (matches) => revokeGrants(database, matches),
    });
    const chats = openChats({
      database,
      providers: async () => addressesOf(await accounts.providers.connected()),
      setPreferences: accounts.setPreferences,
      onError: observer.onError,
    });
    const extensionsFor = ({ system }: OwnParts): AgentParts["extensions"] => [
      ...chatExtensions(database, system !== undefined),
      { beforeStep: (_, offer) => withToolInstructions(offer) },
    ];
    const agent = startAgent({
      settings,
      database,
      models,
      tools: toolbox,
      files: chats.files,
      extensions: extensionsFor({}),
      profile: accounts.profile,
      observer,
    });

    const agentWith = (own: OwnParts): Agent =>
      agent.with({
        settings: own.settings ?? settings,
        system: own.system,
        extensions: extensionsFor(own),
        chatModels: own.model ? modelsOf(own.model, settings) : models,
        tools: toolbox.offering(own),
        profile: async (userId) => ({ ...(await accounts.profile(userId)), ...own.profile }),
      });

    async function close(): Promise<void> {
      await agent.close();
      await Promise.allSettled([toolbox.close(), models.close(), chats.close()]);
      await database.close();
    }
    return { database, accounts, models, mcp: toolbox.mcp, chats, agent, agentWith, close };
  } catch (error) {
    await database.close();
    throw error;
  }
}
