// Keeps the running servers in step with the catalog.
import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../../protocol/errors.ts";
import type { McpControl, McpServerState } from "../../protocol/mcp.ts";
import type { AuthorizationHead } from "../../protocol/mcp-authorizations.ts";
import { unlessAborted } from "../../util/unless-aborted.ts";
import { serversOfTool } from "../names.ts";
import type { RunnableTool, ToolRequest, ToolSource } from "../tool.ts";
import { type CatalogOptions, type Contents, type Listing, openCatalog, unknownServer } from "./catalog.ts";
import { type ConfiguredServer, openConfiguredServer } from "./configured-server.ts";
import { openConnections } from "./oauth/connections.ts";
import { oauthTargetOf } from "./oauth/target.ts";
import type { Vault } from "./oauth/vault.ts";
import { describeTarget } from "./secrets.ts";
import type { ServerView } from "./server.ts";
import { TIMING, type Timing } from "./start-up.ts";

export type McpOptions = Omit<CatalogOptions, "onReplaced"> &
  Vault & {
    /** Hears once of each fault in the configuration, and of each server that fails. */
    onError?(error: Error): void;
    timing?: Partial<Timing>;
  };

export type Mcp = {
  /** The same array for as long as nothing changes, for all who have connected no server of their own. */
  tools(request: Pick<ToolRequest, "signal" | "userId" | "needed" | "onWait">): Promise<RunnableTool[]>;
  isReplaced: ToolSource["isReplaced"];
  control: McpControl;
  close(): Promise<void>;
};

export function openMcp(options: McpOptions): Mcp {
  const timing = { ...TIMING, ...options.timing };
  const catalog = openCatalog({ ...options, onReplaced: (server) => options.authorizations.remove(server) });
  const servers = new Map<string, ConfiguredServer>();
  let contents: Contents | undefined;
  let sharedTools: RunnableTool[] = [];
  let queue: Promise<unknown> = Promise.resolve();
  let retired: Promise<unknown> = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  let isListening = false;
  /** The reading that follows a change of someone's authorization, while it lasts. */
  let catchingUp: Promise<void> | undefined;
  let closed = false;

  function toolsIn(viewOf: (server: ConfiguredServer) => ServerView): RunnableTool[] {
    const running = (contents?.listings ?? []).flatMap(({ name }) => servers.get(name) ?? []);
    // A server may list its tools in another order at each start, and any change of order empties a provider's cache.
    return running.flatMap((server) =>
      viewOf(server)
        .tools()
        .toSorted((a, b) => (a.name < b.name ? -1 : 1)),
    );
  }

  function gatherTools(): void {
    sharedTools = toolsIn(({ shared }) => shared);
  }

  function toolsOf(userId: string): RunnableTool[] {
    const hasOwn = [...servers.values()].some((server) => server.viewOf(userId) !== server.shared);
    return hasOwn ? toolsIn((server) => server.viewOf(userId)) : sharedTools;
  }

  function retire(name: string): void {
    retired = Promise.all([retired, servers.get(name)?.close()]);
    servers.delete(name);
    gatherTools();
  }

  function apply(next: Contents, authorizations: AuthorizationHead[]): void {
    if (closed) return;
    for (const problem of next.problems) {
      if (!contents?.problems.includes(problem)) options.onError?.(new Error(problem));
    }
    contents = next;
    const wanted = next.listings.flatMap((listing) => (listing.enabled && listing.config ? listing : []));
    for (const [name, { config, revision }] of servers) {
      if (!wanted.some((other) => other.revision === revision && isDeepStrictEqual(other.config, config))) retire(name);
    }
    for (const { name, config, revision, toolsOff } of wanted) {
      const onFault = (message: string): void => options.onError?.(new Error(`MCP server "${name}": ${message}`));
      const server =
        servers.get(name) ??
        openConfiguredServer(config, { revision, timing, vault: options, onTools: gatherTools, onFault });
      servers.set(name, server);
      server.update(toolsOff, authorizations);
    }
  }

  /** They are read with the configuration, so that no turn has to ask the database who has connected what. */
  async function readAuthorizations({ listings }: Contents): Promise<AuthorizationHead[]> {
    if (!listings.some(({ config }) => config && oauthTargetOf(config))) return [];
    if (!isListening) options.authorizations.onChange(catchUp);
    isListening = true;
    return options.authorizations.heads();
  }

  function catchUp(): void {
    if (closed) return;
    const done = (): void => {
      if (catchingUp === reading) catchingUp = undefined;
    };
    const reading = refresh().then(done, done);
    catchingUp = reading;
  }

  /** One at a time, so that an older reading never undoes a newer change. */
  function refreshAfter<T>(change: () => T | Promise<T>): Promise<T> {
    const turn = queue.then(async () => {
      const result = await change();
      const next = await catalog.read();
      apply(next, await readAuthorizations(next));
      return result;
    });
    queue = turn.catch(() => {});
    return turn;
  }

  const refresh = (): Promise<void> => refreshAfter(() => {});

  function keepRefreshing(): void {
    // While the database is out of reach, the servers stay as they are.
    const again = (): void => {
      if (!closed) timer = setTimeout(keepRefreshing, timing.refreshMs).unref();
    };
    refresh().then(again, again);
  }

  function stateOf(listing: Listing, userId: string): McpServerState {
    const { name, source, config } = listing;
    if (!config) {
      return { name, source, transport: "stdio", target: "", state: "failed", tools: [], lastError: listing.fault };
    }
    const transport = config.target.kind === "stdio" ? "stdio" : "http";
    const status = servers.get(name)?.viewOf(userId).status() ?? { state: "off", tools: [] };
    return { name, source, transport, target: describeTarget(config), ...status };
  }

  const control: McpControl = {
    connections: openConnections(options, () => refresh().then(() => [...servers.values()])),
    lapsedFor: (userId) =>
      [...servers].flatMap(([name, server]) => (server.connectionOf(userId) === "lapsed" ? name : [])),
    async overview(userId) {
      await refresh();
      const { listings = [], problems = [] } = contents ?? {};
      return { servers: listings.map((listing) => stateOf(listing, userId)), problems };
    },
    add: (json) => refreshAfter(() => catalog.add(json)),
    draft: (name) => catalog.draft(name),
    edit: (name, draft) => refreshAfter(() => catalog.edit(name, draft)),
    setToolsEnabled: (name, changes) => refreshAfter(() => catalog.setToolsEnabled(name, changes)),
    remove: (name) => refreshAfter(() => catalog.remove(name)),
    setEnabled: (name, enabled) => refreshAfter(() => catalog.setEnabled(name, enabled)),
    async start(name, signal, userId) {
      // The old process may hold a port or a lock that the new one needs.
      await refreshAfter(() => {
        retire(name);
        return retired;
      });
      const listing = contents?.listings.find((other) => other.name === name);
      if (!listing) throw unknownServer(name);
      if (!listing.enabled) throw new Refusal("conflict", `"${name}" is switched off. Switch it on first.`);
      signal.throwIfAborted();
      await servers.get(name)?.viewOf(userId).prepare()?.joinBriefly(signal);
    },
  };

  keepRefreshing();

  return {
    control,
    async tools({ signal, userId, needed = [], onWait }) {
      if (!contents) {
        const firstReading = refresh().catch((error) => options.onError?.(error));
        await unlessAborted(firstReading, signal);
      }
      if (catchingUp) await unlessAborted(catchingUp, signal);
      signal.throwIfAborted();
      const views = (): ServerView[] => [...servers.values()].map((server) => server.viewOf(userId));
      const startUps = views().flatMap((view) => view.prepare() ?? []);
      if (startUps.length > 0) {
        const waits = Promise.all(startUps.map((startUp) => startUp.joinBriefly(signal)));
        onWait?.();
        await waits;
      }
      while (needed.some((name) => !toolsOf(userId).some((tool) => tool.name === name))) {
        const slow = views().flatMap((view) => view.starting() ?? []);
        if (slow.length === 0) break;
        onWait?.();
        await unlessAborted(Promise.race(slow.map(({ result }) => result.catch(() => {}))), signal);
      }
      return toolsOf(userId);
    },
    async isReplaced(tool, revision = 0) {
      // Another replica may have replaced it since the last reading.
      await refresh();
      const listings = contents?.listings ?? [];
      const offering = [...servers].find(([, server]) => server.shared.tools().some(({ name }) => name === tool));
      const names = offering
        ? [offering[0]]
        : serversOfTool(
            tool,
            listings.map(({ name }) => name),
          );
      const holders = listings.filter(({ name }) => names.includes(name));
      return holders.length === 0 || holders.some((listing) => !listing.config || listing.revision !== revision);
    },
    async close() {
      closed = true;
      clearTimeout(timer);
      for (const name of servers.keys()) retire(name);
      await retired;
    },
  };
}
