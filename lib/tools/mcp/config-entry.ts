// One server's entry, checked and with its variables filled in.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve, sep } from "node:path";
import { parseEnv } from "node:util";
import { z } from "zod";
import { readTextFile } from "../../util/text-encoding.ts";
import { networkEnvironment } from "../processes/environment.ts";
import { ADDRESS_KEYS, type RawEntry } from "./config-text.ts";
import { isObject } from "./is-object.ts";
import type { OAuthOptions } from "./oauth/options.ts";
import { oauthOptionsOf } from "./oauth/options.ts";

export type StdioTarget = { kind: "stdio"; command: string; args: string[]; env: Record<string, string>; cwd?: string };
export type HttpTarget = {
  /** The transport to try first. `sse` is the one that Streamable HTTP replaced. */
  kind: "http" | "sse";
  url: string;
  headers: Record<string, string>;
  proxies: Record<string, string>;
  /** Absent if the entry rules OAuth out, or has an `Authorization` header of its own. */
  oauth?: OAuthOptions;
};

export type ServerConfig = {
  name: string;
  target: StdioTarget | HttpTarget;
  autoApprove: string[];
  disabled: boolean;
  disabledTools: string[];
  /** Differs between two entries with different commands or addresses. */
  fingerprint: string;
  /** Values to keep out of error messages. */
  secrets: string[];
};

export type Surroundings = { env: Record<string, string | undefined>; folder: string };

const text = z.union([z.string(), z.number(), z.boolean()], "expected text").transform(String);
const texts = z.record(z.string(), text.nullable(), "expected names with their values");
const Entry = z.object({
  type: z.string().nullish(),
  command: z.string().trim().nullish(),
  args: z.array(text).nullish(),
  env: texts.nullish(),
  envFile: z.string().nullish(),
  cwd: z.string().nullish(),
  headers: texts.nullish(),
  oauth: z.unknown().optional(),
  auth: z.unknown().optional(),
  autoApprove: z.array(z.string()).nullish(),
  disabledTools: z.array(z.string()).nullish(),
  disabled: z.boolean().nullish(),
  enabled: z.boolean().nullish(),
});
type Entry = z.infer<typeof Entry>;
type Fill = (value: string) => string;

function variableFiller({ env, folder }: Surroundings, entry: Entry, secrets: string[]): Fill {
  const places = new Map(
    Object.entries({ userHome: homedir(), workspaceFolder: folder, pathSeparator: sep, "/": sep }),
  );
  return (value) =>
    value.replace(/\$\{(?:(env|input):)?([\w./-]+?)(?::-([^}]*))?\}/g, (whole, kind, name: string, fallback) => {
      const place = kind ? undefined : places.get(name);
      if (place) return place;
      // VS Code asks a person for an input. A server has nobody to ask, so it looks in the environment.
      const variable = kind === "input" ? name.replace(/\W/g, "_").toUpperCase() : name;
      const own = entry.env?.[variable]?.includes("${") ? undefined : entry.env?.[variable];
      const found = own ?? env[variable];
      if (found) secrets.push(found);
      const filled = found || (fallback ?? found);
      if (filled === undefined) throw new Error(`it uses ${whole}, but the variable ${variable} is not set.`);
      return filled;
    });
}

function filledValues(values: Entry["env"], fill: Fill): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values ?? {}).flatMap(([key, value]) => (value === null ? [] : [[key, fill(value)]])),
  );
}

function readEnvFile(file: string): Record<string, string> {
  return parseEnv(readTextFile(file)) as Record<string, string>;
}

function stdioTarget(line: string, entry: Entry, fill: Fill, { env, folder }: Surroundings): StdioTarget {
  const path = (value: string): string => fill(value).replace(/^~(?=$|[\\/])/, () => homedir());
  // Cursor takes a whole command line as the command.
  const isLine = !entry.args?.length && !existsSync(path(line));
  const words = isLine ? [...line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map((m) => m[1] ?? m[2] ?? m[0]) : [line];
  const [command = "", ...args] = [...words, ...(entry.args ?? [])].map(path);
  const fromFile = entry.envFile ? readEnvFile(resolve(folder, path(entry.envFile))) : {};
  return {
    kind: "stdio",
    command,
    args,
    env: { ...networkEnvironment(env), ...fromFile, ...filledValues(entry.env, fill) },
    cwd: entry.cwd ? resolve(folder, path(entry.cwd)) : undefined,
  };
}

function httpTarget(address: string, entry: Entry, fill: Fill, { env }: Surroundings): HttpTarget {
  const url = URL.parse(fill(address).trim());
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error('its "url" must begin with http:// or https://.');
  const headers = filledValues(entry.headers, (value) => fill(value).trim());
  if (url.username) {
    headers.authorization = `Basic ${Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString("base64")}`;
    url.username = url.password = "";
  }
  for (const [name, value] of Object.entries(headers)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~]/.test(value)) {
      throw new Error(`its header "${name}" has characters that HTTP does not allow.`);
    }
  }
  const isSse = entry.type ? entry.type === "sse" : /\/sse\/?$/.test(url.pathname);
  const hasOwnKey = Object.keys(headers).some((name) => name.toLowerCase() === "authorization");
  const oauth = hasOwnKey ? undefined : oauthOptionsOf(entry, fill);
  return { kind: isSse ? "sse" : "http", url: url.href, headers, proxies: networkEnvironment(env), oauth };
}

function secretsOf(target: ServerConfig["target"]): string[] {
  if (target.kind === "stdio") return Object.values(target.env);
  const headerWords = Object.values(target.headers).flatMap((value) => value.split(" "));
  return [...headerWords, target.oauth?.clientSecret ?? "", ...new URL(target.url).searchParams.values()];
}

/** Variables and headers are left out: keys are renewed, and replicas may each have values of their own. */
function fingerprintOf(target: ServerConfig["target"]): string {
  const place = target.kind === "stdio" ? [target.command, target.args, target.cwd] : [target.url];
  return createHash("sha256").update(JSON.stringify(place)).digest("hex");
}

function check({ name, entry: given }: RawEntry, surroundings: Surroundings): ServerConfig {
  if (!/^[^\p{Cc}\p{Cs}]{1,100}$/u.test(name) || /^\.\.?$/.test(name)) {
    throw new Error("its name must be one line of 1 to 100 characters, and more than dots.");
  }
  if (!isObject(given)) throw new Error('expected an object with a "command" or a "url".');
  const { data: entry, error } = Entry.safeParse({ autoApprove: given.alwaysAllow, ...given });
  if (error) {
    const faults = error.issues.map(
      ({ path, message }) => `"${path.join(".")}": ${message.replace("Invalid input: ", "")}`,
    );
    throw new Error(`${faults.join("; ")}.`);
  }
  const secrets: string[] = [];
  const fill = variableFiller(surroundings, entry, secrets);
  const address = ADDRESS_KEYS.map((key) => given[key]).find((value) => typeof value === "string");
  const target = entry.command
    ? stdioTarget(entry.command, entry, fill, surroundings)
    : address && httpTarget(address, entry, fill, surroundings);
  if (!target) throw new Error('it needs a "command" or a "url".');
  return {
    name,
    target,
    autoApprove: entry.autoApprove ?? [],
    disabled: entry.disabled === true || entry.enabled === false,
    disabledTools: entry.disabledTools ?? [],
    fingerprint: fingerprintOf(target),
    secrets: [...secrets, ...secretsOf(target)],
  };
}

/** Throws an error that names the server and the fault. */
export function readEntry(raw: RawEntry, surroundings: Surroundings): ServerConfig {
  try {
    return check(raw, surroundings);
  } catch (error) {
    throw new Error(`Server "${raw.name}": ${(error as Error).message}`);
  }
}
