import type { CallToolResult } from "@modelcontextprotocol/client";
import type { ServerConfig } from "./config-entry.ts";

/** Shorter values are switches such as "true", and hiding them would garble the message. */
const SHORTEST_SECRET = 8;

function hide(text: string, secrets: string[]): string {
  const longestFirst = secrets.filter(({ length }) => length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length);
  return longestFirst.reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text);
}

/** A tool may repeat the request that it got, and a result is stored, exported and sent to the model. */
export function resultWithoutSecrets(result: CallToolResult, secrets: string[]): CallToolResult {
  return JSON.parse(JSON.stringify(result), (_key, value) =>
    typeof value === "string" ? hide(value, secrets) : value,
  );
}

export function withoutSecrets(message: string, { secrets }: Pick<ServerConfig, "secrets">): string {
  return hide(message, secrets).replace(/(\/\/[^\s/:@]*:)[^\s/@]+@/g, "$1[hidden]@");
}

/** Keys travel in arguments and in paths too, so this shows only the program and its package, or the origin. */
export function describeTarget(config: ServerConfig): string {
  const { target } = config;
  if (target.kind !== "stdio") return new URL(target.url).origin;
  const first = target.args.find((arg) => arg !== "-y" && arg !== "--yes") ?? "";
  const isPackageOrScript = /^[@\w./][@\w./-]*$/.test(first);
  return withoutSecrets(isPackageOrScript ? `${target.command} ${first}` : target.command, config);
}
