import type { Provider } from "../protocol/providers.ts";

/** The environment, read once and checked. `docs/settings.md` names the variable of each. */
export type Settings = {
  port: number;
  host: string;
  /** Every host name to answer to, in lower case and without a port. */
  allowedHosts: string[];
  databaseUrl?: string;
  dataDir: string;
  /** The provider that the `OPENAI_*` variables describe. */
  provider?: Provider;
  contextTokens?: number;
  taskModel?: string;
  /** How long a model may stay silent. */
  stallSeconds: number;
  maxSteps: number;
  leaseSeconds: number;
  mcpConfigFile: string;
  shell: boolean;
  fetchAllowedHosts: string[];
  auth: { enabled: boolean; signup: "first" | "open"; secret?: string };
  limits: {
    messageBytes: number;
    requestBytes: number;
    importBytes: number;
    /** Absent: no limit. */
    runsPerUser?: number;
  };
  /** The variables themselves, for `${VAR}` in the MCP file and for proxies. */
  env: Record<string, string | undefined>;
};
