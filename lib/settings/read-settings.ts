import { homedir } from "node:os";
import { join } from "node:path";
import { ENVIRONMENT_PROVIDER, type Provider } from "../protocol/providers.ts";
import { authOf } from "./auth-settings.ts";
import { hostsToAnswer, isLoopback } from "./hosts.ts";
import { urlOf } from "./kinds.ts";
import { readEnvironment } from "./read-environment.ts";
import type { Settings } from "./settings.ts";
import { type Environment, readVariables, type Variables } from "./variables.ts";

const MB = 1024 * 1024;
const OPENAI = "https://api.openai.com/v1";

function userDataFolder(env: Environment): string {
  if (process.platform === "win32") return join(env.LOCALAPPDATA || join(homedir(), "AppData", "Local"), "saywhen");
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support", "saywhen");
  return join(env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "saywhen");
}

function providerOf(given: Variables): Provider | undefined {
  if (!given.OPENAI_BASE_URL && !given.OPENAI_API_KEY) return undefined;
  const baseUrl = given.OPENAI_BASE_URL ?? OPENAI;
  const host = urlOf(baseUrl)?.host;
  return {
    id: ENVIRONMENT_PROVIDER,
    name: !host || host === "api.openai.com" ? "OpenAI" : host,
    baseUrl,
    apiKey: given.OPENAI_API_KEY,
    api: given.SAYWHEN_OPENAI_API,
    defaultModel: given.OPENAI_MODEL,
  };
}

function limitsOf(given: Variables, accounts: boolean): Settings["limits"] {
  // Without accounts there is one person, and nobody to protect from them.
  const perUser = (limit: number | "off" | undefined, usual: number): number | undefined =>
    limit === "off" ? undefined : (limit ?? (accounts ? usual : undefined));
  return {
    messageBytes: given.SAYWHEN_MAX_MESSAGE_SIZE ?? MB,
    requestBytes: given.SAYWHEN_MAX_REQUEST_SIZE ?? 25 * MB,
    importBytes: given.SAYWHEN_MAX_IMPORT_SIZE ?? 2048 * MB,
    jsonDepth: given.SAYWHEN_MAX_JSON_DEPTH ?? 200,
    requestsPerMinute: perUser(given.SAYWHEN_MAX_REQUESTS_PER_MINUTE, 6000),
    runsPerUser: perUser(given.SAYWHEN_MAX_RUNS_PER_USER, 50),
    signInsPerMinute: given.SAYWHEN_MAX_SIGN_INS_PER_MINUTE ?? 10,
  };
}

/** Given `env`, it reads nothing else. A wrong value throws a `SettingsError` that names it. */
export function readSettings(env: Environment = readEnvironment()): Settings {
  const given = readVariables(env);
  const host = given.HOST ?? "127.0.0.1";
  const publicUrl = given.SAYWHEN_PUBLIC_URL;
  const listedHosts = [...(given.SAYWHEN_ALLOWED_HOSTS ?? []), ...(publicUrl ? [new URL(publicUrl).hostname] : [])];
  const dataDir = given.SAYWHEN_DATA_DIR ?? userDataFolder(env);
  const auth = authOf(given, [host, ...listedHosts].every(isLoopback));
  const collector = given.OTEL_EXPORTER_OTLP_ENDPOINT?.replace(/\/*$/, "/v1/traces");
  return {
    port: given.PORT ?? 3000,
    host,
    allowedHosts: hostsToAnswer(host, listedHosts),
    listedHosts,
    publicUrl,
    proxies: given.SAYWHEN_PROXIES ?? 0,
    databaseUrl: given.DATABASE_URL ?? given.POSTGRES_URL,
    databaseSchema: given.SAYWHEN_DATABASE_SCHEMA,
    dataDir,
    provider: providerOf(given),
    contextTokens: given.SAYWHEN_CONTEXT_TOKENS,
    taskModel: given.SAYWHEN_TASK_MODEL,
    stallSeconds: given.SAYWHEN_STALL_SECONDS ?? 600,
    maxSteps: given.SAYWHEN_MAX_STEPS ?? 50,
    leaseSeconds: given.SAYWHEN_LEASE_SECONDS ?? 15,
    mcpConfigFile: given.SAYWHEN_MCP_CONFIG ?? join(dataDir, "mcp.json"),
    shell: given.SAYWHEN_SHELL ?? false,
    fetchAllowedHosts: given.SAYWHEN_FETCH_ALLOWED_HOSTS ?? [],
    fetchProxy: urlOf(given.SAYWHEN_FETCH_PROXY ?? "")?.href,
    searchUrl: urlOf(given.SAYWHEN_SEARCH_URL ?? "")?.href,
    auth,
    limits: limitsOf(given, auth.enabled),
    logLevel: given.SAYWHEN_LOG_LEVEL ?? "info",
    tracesUrl: urlOf(given.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? collector ?? "")?.href,
    env,
  };
}
