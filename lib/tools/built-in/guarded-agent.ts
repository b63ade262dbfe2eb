// Connections to an address that a model or a person chose, which must not reach into the server's own network.
import { isIP } from "node:net";
import { promisify } from "node:util";
import { Agent, type Dispatcher, ProxyAgent } from "undici";
import { unlessAborted } from "../../util/unless-aborted.ts";
import { isAllowedHost, isPublicAddress, privateAddressError, publicLookup } from "./addresses.ts";

export type AddressRules = { allowedHosts: string[]; proxy?: string };

/** Throws for what the address itself gives away. Returns the host whose lookup has still to be checked, if any. */
function hostToCheck(url: URL, allowedHosts: string[]): string | undefined {
  if (!/^https?:$/.test(url.protocol)) throw new Error("Only http and https addresses can be fetched.");
  if (url.username || url.password) throw new Error("An address with a user name or password cannot be fetched.");
  if (isAllowedHost(url, allowedHosts)) return undefined;
  // A socket looks up no address that is given as a number.
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (isIP(host) && !isPublicAddress(host)) throw privateAddressError(url.hostname);
  return host;
}

/** Looks the name up, and connects to nothing. */
export async function checkAddress(url: URL, { allowedHosts }: AddressRules, signal: AbortSignal): Promise<void> {
  const host = hostToCheck(url, allowedHosts);
  if (host) await unlessAborted(promisify(publicLookup)(host, { all: true }), signal);
}

/** For one request to `url`. The caller destroys it. */
export async function guardedAgent(url: URL, rules: AddressRules, signal: AbortSignal): Promise<Dispatcher> {
  if (!rules.proxy) return new Agent(hostToCheck(url, rules.allowedHosts) ? { connect: { lookup: publicLookup } } : {});
  // The proxy looks the name up again and may get another answer, so it has to refuse private addresses too.
  await checkAddress(url, rules, signal);
  return new ProxyAgent(rules.proxy);
}
