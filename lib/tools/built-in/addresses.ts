import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
const NAT64 = ipaddr.parseCIDR("64:ff9b::/96");

/** Only ordinary addresses of the internet are public, so a range that nobody thought of is refused. */
export function isPublicAddress(text: string): boolean {
  if (!isIP(text)) return false;
  const address = ipaddr.process(text);
  if (address.kind() === "ipv4") return address.range() === "unicast";
  if (address.match(NAT64)) return isPublicAddress(address.toByteArray().slice(-4).join("."));
  return address.match(GLOBAL_IPV6) && address.range() === "unicast";
}

/** An entry is a host as the URL names it, with a port if only that one is allowed. */
export function isAllowedHost(url: URL, allowedHosts: string[]): boolean {
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  return allowedHosts.some((entry) => {
    const host = isIP(entry) === 6 ? `[${entry}]` : entry.replace(/^https?:\/\/|\/.*$/g, "");
    const [, name, allowedPort = port] = host.match(/^(.*?)(?::(\d+))?$/) ?? [];
    return URL.parse(`http://${name}`)?.hostname === url.hostname && allowedPort === port;
  });
}

export function privateAddressError(host: string): Error {
  return new Error(
    `${host} is a private or loopback address. An administrator can allow it in SAYWHEN_FETCH_ALLOWED_HOSTS.`,
  );
}

/** The socket connects to the very addresses that were checked, so a name cannot change its answer in between. */
export const publicLookup: LookupFunction = (hostname, options, callback) => {
  lookup(hostname, { ...options, all: true }, (error, found) => {
    const first = found?.[0];
    if (!first) callback(error, "");
    else if (!found.every(({ address }) => isPublicAddress(address))) callback(privateAddressError(hostname), "");
    else if (options.all) callback(null, found);
    else callback(null, first.address, first.family);
  });
};
