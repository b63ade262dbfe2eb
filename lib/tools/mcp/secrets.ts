import type { ServerConfig } from "./config-entry.ts";

/** Shorter values are switches such as "true", and hiding them would garble the message. */
const SHORTEST_SECRET = 8;

export function withoutSecrets(message: string, { secrets }: ServerConfig): string {
  const longestFirst = secrets.filter(({ length }) => length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length);
  const hidden = longestFirst.reduce((text, secret) => text.replaceAll(secret, "[hidden]"), message);
  return hidden.replace(/(\/\/[^\s/:@]*:)[^\s/@]+@/g, "$1[hidden]@");
}

/** Keys travel in arguments and in paths too, so this shows only the program and its package, or the origin. */
export function describeTarget(config: ServerConfig): string {
  const { target } = config;
  if (target.kind !== "stdio") return new URL(target.url).origin;
  const first = target.args.find((arg) => arg !== "-y" && arg !== "--yes") ?? "";
  const isPackageOrScript = /^[@\w./][@\w./-]*$/.test(first);
  return withoutSecrets(isPackageOrScript ? `${target.command} ${first}` : target.command, config);
}
