import type { Provider } from "../protocol/providers.ts";

export type SsoSettings = {
  /** Without a slash at its end. */
  issuer: string;
  clientId: string;
  clientSecret?: string;
  /** Each of these two that is not empty limits who may sign in. */
  domains: string[];
  groups: string[];
  adminGroups: string[];
  groupsClaim: string;
};

export type AuthSettings = {
  enabled: boolean;
  signup: "first" | "open";
  secret?: string;
  passwords: boolean;
  firstAccount?: { email: string; password?: string };
  sso?: SsoSettings;
};

/** The environment, read once and checked. `docs/settings.md` names the variable of each. */
export type Settings = {
  port: number;
  host: string;
  /** Every host name to answer to, as a URL's `hostname` has it. */
  allowedHosts: string[];
  /** Those of them that the operator listed, which a proxy may serve. */
  listedHosts: string[];
  /** The origin to which redirects and links lead. Ask `publicOrigin`, which knows the default. */
  publicUrl?: string;
  /** How many reverse proxies stand in front, each adding to `X-Forwarded-For`. */
  proxies: number;
  databaseUrl?: string;
  /** The schema for Saywhen's tables, which keeps them apart from another app's. */
  databaseSchema?: string;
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
  fetchProxy?: string;
  /** The address of a SearXNG. */
  searchUrl?: string;
  auth: AuthSettings;
  limits: {
    messageBytes: number;
    requestBytes: number;
    importBytes: number;
    jsonDepth: number;
    /** For each user. Absent: no limit. */
    requestsPerMinute?: number;
    /** Absent: no limit. */
    runsPerUser?: number;
    /** Wrong passwords and sign-ups, from one address. */
    signInsPerMinute: number;
  };
  logLevel: "debug" | "info" | "warn" | "error" | "silent";
  /** Where OpenTelemetry spans go. Absent: none are made. */
  tracesUrl?: string;
  /** The variables themselves, for `${VAR}` in the MCP file and for proxies. */
  env: Record<string, string | undefined>;
};
