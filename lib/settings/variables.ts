import { PROVIDER_APIS } from "../protocol/providers.ts";
import * as kind from "./kinds.ts";

/** Every variable that Saywhen reads. A new one gets a row here, a field in `Settings`, and a line in the docs. */
export const VARIABLES = {
  PORT: kind.wholeNumber(0, 65_535),
  HOST: kind.listenAddress,
  DATABASE_URL: kind.postgresAddress,
  POSTGRES_URL: kind.postgresAddress,
  SAYWHEN_DATABASE_SCHEMA: kind.schemaName,
  SAYWHEN_DATA_DIR: kind.path,
  SAYWHEN_LEASE_SECONDS: kind.seconds,

  OPENAI_BASE_URL: kind.webAddress,
  OPENAI_API_KEY: kind.apiKey,
  OPENAI_MODEL: kind.text,
  SAYWHEN_OPENAI_API: kind.oneOf(...PROVIDER_APIS),
  SAYWHEN_CONTEXT_TOKENS: kind.wholeNumber(1, 1_000_000_000),
  SAYWHEN_TASK_MODEL: kind.text,
  SAYWHEN_STALL_SECONDS: kind.seconds,
  SAYWHEN_MAX_STEPS: kind.wholeNumber(1, 100_000),

  SAYWHEN_MCP_CONFIG: kind.path,
  SAYWHEN_SHELL: kind.onOrOff,
  SAYWHEN_FETCH_ALLOWED_HOSTS: kind.list,
  SAYWHEN_FETCH_PROXY: kind.webAddress,
  SAYWHEN_SEARCH_URL: kind.webAddress,

  SAYWHEN_AUTH: kind.onOrOff,
  SAYWHEN_SIGNUP: kind.oneOf("first", "open"),
  AUTH_SECRET: kind.text,
  SAYWHEN_ADMIN_EMAIL: kind.emailAddress,
  SAYWHEN_ADMIN_PASSWORD: kind.password,
  SAYWHEN_PASSWORDS: kind.onOrOff,
  SAYWHEN_PUBLIC_URL: kind.origin,
  SAYWHEN_ALLOWED_HOSTS: kind.hostNames,
  SAYWHEN_PROXIES: kind.wholeNumber(0, 10),

  SAYWHEN_OIDC_ISSUER: kind.issuer,
  SAYWHEN_OIDC_CLIENT_ID: kind.text,
  SAYWHEN_OIDC_CLIENT_SECRET: kind.text,
  SAYWHEN_OIDC_DOMAINS: kind.mailDomains,
  SAYWHEN_OIDC_GROUPS: kind.names,
  SAYWHEN_OIDC_ADMIN_GROUPS: kind.names,
  SAYWHEN_OIDC_GROUPS_CLAIM: kind.text,

  SAYWHEN_MAX_MESSAGE_SIZE: kind.size,
  SAYWHEN_MAX_REQUEST_SIZE: kind.size,
  SAYWHEN_MAX_IMPORT_SIZE: kind.size,
  SAYWHEN_MAX_JSON_DEPTH: kind.wholeNumber(10, 1000),
  SAYWHEN_MAX_REQUESTS_PER_MINUTE: kind.limitOrOff,
  SAYWHEN_MAX_RUNS_PER_USER: kind.limitOrOff,
  SAYWHEN_MAX_SIGN_INS_PER_MINUTE: kind.wholeNumber(1, 1_000_000),

  SAYWHEN_LOG_LEVEL: kind.oneOf("debug", "info", "warn", "error", "silent"),
  OTEL_EXPORTER_OTLP_ENDPOINT: kind.webAddress,
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: kind.webAddress,

  SAYWHEN_URL: kind.webAddress,
  SAYWHEN_API_KEY: kind.apiKey,
};

export type Environment = Record<string, string | undefined>;
export type Variables = { [Name in keyof typeof VARIABLES]?: ReturnType<(typeof VARIABLES)[Name]["parse"]> };

export class SettingsError extends Error {
  override readonly name = "SettingsError";
}

/** A blank variable counts as unset. All wrong ones are named at once. */
export function readVariables(env: Environment): Variables {
  const values: Record<string, unknown> = {};
  const faults: string[] = [];
  for (const [name, { parse, expected, secret }] of Object.entries(VARIABLES)) {
    // `docker run --env-file` and Windows' `set` leave the quotes in.
    const given = env[name]?.trim().replace(/^(["'])\s*(.*?)\s*\1$/, "$2");
    if (!given) continue;
    values[name] = parse(given);
    if (values[name] !== undefined) continue;
    faults.push(`${name} is ${secret ? "not valid" : JSON.stringify(given)}: expected ${expected}.`);
  }
  if (faults.length > 0) throw new SettingsError(faults.join("\n"));
  return values as Variables;
}

/** Most likely typing mistakes. */
export function unknownVariables(env: Environment): string[] {
  return Object.keys(env).filter((name) => name.startsWith("SAYWHEN_") && !(name in VARIABLES));
}
