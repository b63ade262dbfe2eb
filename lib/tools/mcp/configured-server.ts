// One entry of the configuration: the connection that everyone shares and, with OAuth, each person's own.
import type { McpConnectionState } from "../../protocol/mcp.ts";
import type { AuthorizationHead } from "../../protocol/mcp-authorizations.ts";
import type { Challenge } from "./access.ts";
import type { ServerConfig } from "./config-entry.ts";
import { anonymousAccess } from "./oauth/anonymous-access.ts";
import { openPersonalServers, type PersonalOptions } from "./oauth/personal-servers.ts";
import { oauthTargetOf } from "./oauth/target.ts";
import { openServer, type ServerView } from "./server.ts";

export type ConfiguredServer = {
  config: ServerConfig;
  revision: number;
  /** The server as it is for those who have not connected it. */
  shared: ServerView;
  viewOf(userId: string): ServerView;
  /** `undefined` unless it is known to take OAuth. */
  connectionOf(userId: string): McpConnectionState | undefined;
  /** What it last asked of the shared connection. */
  challenge(): Challenge | undefined;
  update(toolsOff: string[], authorizations: AuthorizationHead[]): void;
  close(): Promise<unknown>;
};

const SIGN_IN_FIRST: ServerView = {
  tools: () => [],
  prepare: () => undefined,
  starting: () => undefined,
  status: () => ({ state: "sign-in", tools: [] }),
};

export function openConfiguredServer(
  config: ServerConfig,
  options: PersonalOptions & { onTools(): void },
): ConfiguredServer {
  const target = oauthTargetOf(config);
  const access = target && anonymousAccess(config.name, target);
  const server = openServer(config, { ...options, access });
  const shared = target?.oauth.required ? SIGN_IN_FIRST : server;
  const personal = target && openPersonalServers(config, target, options);

  return {
    config,
    revision: options.revision,
    shared,
    viewOf: (userId) => personal?.viewOf(userId) ?? shared,
    connectionOf: (userId) =>
      personal?.standingOf(userId) ?? (target?.oauth.required || access?.challenge() ? "not-connected" : undefined),
    challenge: () => access?.challenge(),
    update(toolsOff, authorizations) {
      server.switchOff(toolsOff);
      personal?.switchOff(toolsOff);
      personal?.admit(
        authorizations.filter((head) => head.server === config.name && head.fingerprint === config.fingerprint),
      );
    },
    close: () => Promise.all([server.close(), personal?.close()]),
  };
}
