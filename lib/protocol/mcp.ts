export type McpServerState = {
  name: string;
  /** A server from the configuration file can be switched off, but is removed by editing that file. */
  source: "file" | "settings";
  transport: "stdio" | "http";
  /** The program or the address, without secrets. */
  target: string;
  /** `idle`: it starts on first need. */
  state: "off" | "idle" | "starting" | "ready" | "failed";
  tools: { name: string; description: string; autoApproved: boolean; enabled: boolean }[];
  /** Why some of its tools cannot be used. */
  leftOut?: string[];
  lastError?: string;
};

/** `problems` are faults in the configuration file. */
export type McpOverview = { servers: McpServerState[]; problems: string[] };

/** A server's JSON for editing. Marks such as `[hidden 1]` stand for its secrets, and keep them if they are left in. */
export type McpDraft = { json: string; version: string };

export interface McpControl {
  overview(): Promise<McpOverview>;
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
  start(name: string, signal: AbortSignal): Promise<void>;
}
