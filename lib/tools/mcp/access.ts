// On whose behalf a connection speaks to a server that may ask for OAuth.
import { connectAdvice } from "../../protocol/mcp.ts";

/** What a server's `WWW-Authenticate` header asks for. */
export type Challenge = { resourceMetadataUrl?: URL; scope?: string };

/** The server turned a request away before it acted on it, so it is safe to send again. */
export class AccessError extends Error {}

export class Challenged extends AccessError {
  readonly wants: "token" | "scope";
  readonly challenge: Challenge;

  constructor(message: string, wants: Challenged["wants"], challenge: Challenge) {
    super(message);
    this.wants = wants;
    this.challenge = challenge;
  }
}

const CAUSES = {
  "not-connected": "This MCP server needs you to sign in",
  lapsed: "Your sign-in to this MCP server has expired or was withdrawn",
  limited: "This MCP server needs a permission that you have not given yet",
};

/** Only the person can put this right. */
export class NeedsConnecting extends AccessError {
  constructor(server: string, cause: keyof typeof CAUSES) {
    super(`${CAUSES[cause]}, so the call was not made. ${connectAdvice(server)}`);
  }
}

export type Access = {
  /** The bearer token for the next request. */
  token(): string | undefined;
  /** Values to keep out of whatever is shown or stored. */
  secrets(): string[];
  /** Does `work`, and deals with a `Challenged` that it throws, which may mean doing it again. */
  attempt<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T>;
};

export const withAccess = <T>(access: Access | undefined, signal: AbortSignal, work: () => Promise<T>): Promise<T> =>
  access ? access.attempt(work, signal) : work();
