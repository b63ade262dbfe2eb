export type McpServerState = {
  name: string;
  /** A server from the configuration file can be switched off, but is removed by editing that file. */
  source: "file" | "settings";
  transport: "stdio" | "http";
  /** The program or the address, without secrets. */
  target: string;
  /** `idle`: it starts on first need. */
  state: "off" | "idle" | "starting" | "ready" | "failed";
  tools: { name: string; description: string; autoApproved: boolean }[];
  lastError?: string;
};

/** `problems` are faults in the configuration file. */
export type McpOverview = { servers: McpServerState[]; problems: string[] };

export interface McpControl {
  overview(): Promise<McpOverview>;
  /** Takes JSON as people paste it, and returns the names that it added. Throws a `Refusal` that names the fault. */
  add(json: string): Promise<string[]>;
  remove(name: string): Promise<void>;
  setEnabled(name: string, enabled: boolean): Promise<void>;
  /** Starts it now, or again, to learn its state and tools. */
  start(name: string, signal: AbortSignal): Promise<void>;
}
