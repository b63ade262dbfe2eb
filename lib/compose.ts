// Puts Saywhen together, the same way for the server, the terminal and the library.

import { accountsCapability } from "./accounts/capability.ts";
import { openAccounts } from "./accounts/open-accounts.ts";
import type { Agent, AgentObserver } from "./agent/agent.ts";
import type { AgentParts } from "./agent/runtime.ts";
import { startAgent } from "./agent/start-agent.ts";
import type { AgentTraits, Capability, CoreServices } from "./capability.ts";
import { chatsCapability } from "./chats/capability.ts";
import { openChats } from "./chats/open-chats.ts";
import { documentsIn } from "./db/documents.ts";
import { authorizationsIn } from "./db/mcp-authorizations.ts";
import { openDatabase } from "./db/open-database.ts";
import { revokeGrants } from "./db/revoke-grants.ts";
import { delegationCapability } from "./delegation/capability.ts";
import { filesCapability } from "./files/capability.ts";
import { gatewayCapability } from "./gateway/capability.ts";
import { agentRoutes } from "./http/agent-routes.ts";
import { healthRoute } from "./http/health-route.ts";
import { withOpenApi } from "./http/openapi.ts";
import type { Route } from "./http/route.ts";
import { memoryCapability } from "./memory/capability.ts";
import { memoryStore } from "./memory/store.ts";
import { modelsOf, type OwnModel } from "./models/models-of.ts";
import { openModels } from "./models/open-models.ts";
import { addressesOf } from "./models/provider-addresses.ts";
import { projectsCapability } from "./projects/capability.ts";
import type { Profile } from "./protocol/providers.ts";
import { pushCapability } from "./push/capability.ts";
import { notifierOf } from "./push/notifier.ts";
import { schedulesCapability } from "./schedules/capability.ts";
import type { Settings } from "./settings/settings.ts";
import { sharingCapability } from "./sharing/capability.ts";
import { sourcesCapability } from "./sources/capability.ts";
import { spendingCapability } from "./spending/capability.ts";
import { openMeter } from "./spending/open-meter.ts";
import { tablesCapability } from "./tables/capability.ts";
import { toolSwitchesCapability } from "./tool-switches/capability.ts";
import { BUILT_INS } from "./tools/built-in/catalog.ts";
import { lapseNote } from "./tools/mcp/oauth/lapse-note.ts";
import { connectionRoutes } from "./tools/mcp/oauth/routes.ts";
import { mcpRoutes } from "./tools/mcp/routes.ts";
import { type Offer, openToolbox } from "./tools/open-toolbox.ts";
import { withToolInstructions } from "./tools/tool-instructions.ts";
import { webSearchCapability } from "./web-search/capability.ts";

const mcpCapability = ({ mcp, settings, accounts }: CoreServices): Capability => ({
  routes: () => [
    ...mcpRoutes(mcp),
    ...connectionRoutes({ connections: mcp.connections, settings, identify: accounts.identify }),
  ],
  extensions: () => [
    {
      beforeStep({ userId, options }, { system, tools }) {
        const lapsed = mcp.lapsedFor(userId).filter((server) => !options.serversOff?.includes(server));
        return withToolInstructions({ system: [...system, ...lapsed.map(lapseNote)], tools });
      },
    },
  ],
});

/** A line for each. Their extensions are asked in this order. */
export function capabilitiesOf(services: CoreServices): Capability[] {
  const notifier = notifierOf(services);
  return [
    chatsCapability(services),
    filesCapability(services),
    projectsCapability(services),
    tablesCapability(services),
    sourcesCapability(services),
    webSearchCapability(services),
    accountsCapability(services),
    spendingCapability(services),
    gatewayCapability(services),
    memoryCapability(services),
    toolSwitchesCapability(services),
    mcpCapability(services),
    delegationCapability(notifier.seen),
    schedulesCapability(services, notifier),
    pushCapability(services, notifier),
    sharingCapability(services),
  ];
}

export type Parts = CoreServices & { agent: Agent; capabilities: Capability[] };

/** The whole API. */
export const routesOf = ({
  database,
  agent,
  capabilities,
}: Pick<Parts, "database" | "agent" | "capabilities">): Route[] =>
  withOpenApi([
    healthRoute(database),
    ...agentRoutes(agent),
    ...capabilities.flatMap(({ routes }) => routes?.(agent) ?? []),
  ]);

/** What a program brings in place of Saywhen's own. */
export type OwnParts = Omit<Offer, "catalog"> &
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
  isServer = false,
}: {
  settings: Settings;
  observer: AgentObserver;
  isServer?: boolean;
}): Promise<OpenParts> {
  const database = await openDatabase(settings);
  try {
    const documents = documentsIn(database);
    const accounts = await openAccounts({ settings, database, onError: observer.onError });
    const models = openModels({ settings, documents });
    const meter = openMeter({ database, cache: accounts.cache, onError: observer.onError });
    const { seal, unseal } = accounts;
    const onError = (error: Error) => observer.onError("using an MCP server", error);
    const toolbox = openToolbox({
      settings,
      documents,
      seal,
      unseal,
      onError,
      authorizations: authorizationsIn(database),
      revokeGrants: (matches) => revokeGrants(database, matches),
    });
    const chats = openChats({
      database,
      providers: async () => addressesOf(await accounts.providers.connected()),
      setPreferences: accounts.setPreferences,
      memories: memoryStore(database, accounts.cache),
      onError: observer.onError,
    });
    const services = {
      settings,
      database,
      documents,
      accounts,
      models,
      meter,
      mcp: toolbox.mcp,
      chats,
      onError: observer.onError,
    };
    const capabilities = capabilitiesOf(services);
    const catalog = Object.assign({ ...BUILT_INS }, ...capabilities.map(({ tools }) => tools));
    function extensionsFor({ system, profile, builtIns }: OwnParts): AgentParts["extensions"] {
      const traits: AgentTraits = {
        hasOwnSystemText: system !== undefined,
        hasOwnInstructions: profile?.instructions !== undefined,
        hasBuiltIn: (name) => builtIns?.includes(name) ?? true,
      };
      return capabilities.flatMap(({ extensions }) => extensions?.(traits) ?? []);
    }
    const agent = startAgent({
      settings,
      database,
      models,
      meter,
      tools: toolbox.offering({ catalog }),
      files: chats.files,
      extensions: extensionsFor({}),
      profile: accounts.profile,
      observer,
    });

    const stops = capabilities.flatMap(({ start }) => start?.(agent) ?? []);
    if (isServer) stops.push(...capabilities.flatMap(({ startInServer }) => startInServer?.(agent) ?? []));

    const agentWith = (own: OwnParts): Agent =>
      agent.with({
        settings: own.settings ?? settings,
        system: own.system,
        extensions: extensionsFor(own),
        chatModels: own.model ? modelsOf(own.model, settings) : models,
        tools: toolbox.offering({ ...own, catalog }),
        profile: async (userId) => ({ ...(await accounts.profile(userId)), ...own.profile }),
      });

    async function close(): Promise<void> {
      await agent.close();
      await Promise.allSettled(stops.map((stop) => stop()));
      await Promise.allSettled([toolbox.close(), models.close(), meter.close(), chats.close()]);
      await database.close();
    }
    return { ...services, capabilities, agent, agentWith, close };
  } catch (error) {
    await database.close();
    throw error;
  }
}
