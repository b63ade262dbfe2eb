import { isIPv4 } from "node:net";
import { hostname, networkInterfaces } from "node:os";
import { urlOf } from "./kinds.ts";

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];

/** As a URL has it: in lower case, and in brackets if it is an IPv6 address. */
const nameOf = (host: string): string => urlOf(host)?.hostname ?? host;

export function isLoopback(host: string): boolean {
  const name = nameOf(host);
  return LOOPBACK_NAMES.includes(name) || name.endsWith(".localhost") || (isIPv4(name) && name.startsWith("127."));
}

function machineNames(): string[] {
  const addresses = Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));
  const [short] = hostname().split(".");
  return [hostname(), `${short}`, `${short}.local`, ...addresses];
}

export function hostsToAnswer(listeningOn: string, listed: string[]): string[] {
  const own = isLoopback(listeningOn) ? [] : machineNames();
  return [...new Set([...LOOPBACK_NAMES, listeningOn, ...own, ...listed].map(nameOf))];
}

/** Where someone on this machine reaches the server. */
export function addressOf(listeningOn: string, port: number): string {
  const everywhere = { "0.0.0.0": "127.0.0.1", "::": "localhost" }[listeningOn];
  return `http://${everywhere ?? nameOf(listeningOn)}:${port}`;
}
