export type McpServerState = {
  name: string;
  /** A server from the configuration file can be switched off, but is removed by editing that file. */
  source: "file" | "settings";
  transport: "stdio" | "http";
  /** The program or the address, without secrets. */
  target: string;
  /** `idle`: it starts on first need. `sign-in`: it takes OAuth, and whoever is asking has not connected it. */
  state: "off" | "idle" | "starting" | "ready" | "failed" | "sign-in";
  tools: { name: string; description: string; autoApproved: boolean; enabled: boolean }[];
  /** Why some of its tools cannot be used. */
  leftOut?: string[];
  lastError?: string;
};

/** `problems` are faults in the configuration file. */
export type McpOverview = { servers: McpServerState[]; problems: string[] };

/** A server's JSON for editing. Marks such as `[hidden 1]` stand for its secrets, and keep them if they are left in. */
export type McpDraft = { json: string; version: string };

/** `limited`: the server has asked for a further permission. `lapsed`: the sign-in has expired or was withdrawn. */
export const CONNECTION_STATES = ["not-connected", "connected", "limited", "lapsed"] as const;
export type McpConnectionState = (typeof CONNECTION_STATES)[number];

/** All that a member learns of a server that takes OAuth. */
export type PersonalConnection = { name: string; state: McpConnectionState };

/** The query with which an issuer sends a person back. */
export type IssuersReply = Partial<Record<"state" | "code" | "iss" | "error" | "error_description", string>>;

type PersonAndServer = { userId: string; name: string };

/** Each throws a `Refusal` that names the cause. */
export interface McpConnections {
  list(userId: string, signal: AbortSignal): Promise<PersonalConnection[]>;
  /** Returns the address at which the person signs in. */
  begin(request: PersonAndServer & { redirectUri: string; returnTo: string }, signal: AbortSignal): Promise<string>;
  /** Returns the `returnTo` with which it began. */
  finish(request: PersonAndServer & { reply: IssuersReply }, signal: AbortSignal): Promise<string>;
  disconnect(userId: string, name: string): Promise<void>;
}

export interface McpControl {
  connections: McpConnections;
  /** The servers whose sign-in has lapsed for this person. It asks no database. */
  lapsedFor(userId: string): string[];
  /** The state and tools of a server that takes OAuth are those that it has for `userId`. */
  overview(userId: string): Promise<McpOverview>;
  /** Takes JSON as people paste it, and returns the names that it added. Throws a `Refusal` that names the fault. */
  add(json: string): Promise<string[]>;
  draft(name: string): Promise<McpDraft>;
  /** Refuses a draft whose `version` is no longer the stored one. */
  edit(name: string, draft: McpDraft): Promise<void>;
  remove(name: string): Promise<void>;
  setEnabled(name: string, enabled: boolean): Promise<void>;
  /** Switches tools, by the server's own names for them. Those that are not named stay as they are. */
  setToolsEnabled(name: string, tools: Record<string, boolean>): Promise<void>;
  /** Starts it now, or again, to learn its state and tools. */
  start(name: string, signal: AbortSignal, userId: string): Promise<void>;
}

export const TOOL_SETTINGS_PATH = "/settings/tools";

/** Each server has its own, so that one's issuer cannot pass a code off as another's. */
export const callbackPath = (server: string): string => `/api/mcp/${encodeURIComponent(server)}/callback`;

/** How the error of a call ends if connecting its server would help. The call's card then offers to. */
export const connectAdvice = (server: string): string => `Connect "${server}" in Settings, Tools.`;

export const serverToConnect = (error: string): string | undefined =>
  /not made\. Connect "(.{1,200})" in Settings, Tools\.$/.exec(error)?.[1];
