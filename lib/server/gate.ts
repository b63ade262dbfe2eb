// What every request and every WebSocket passes before anything else reads it.
import type { IncomingMessage } from "node:http";
import { Refusal } from "../protocol/errors.ts";
import { CLIENT_ADDRESS_HEADER } from "../protocol/headers.ts";
import type { Settings } from "../settings/settings.ts";

/** Another port of the same machine is another site. */
function isOwnOrigin({ headers }: IncomingMessage, host: URL, { listedHosts }: Settings): boolean {
  const origin = URL.parse(headers.origin ?? "");
  if (!origin) return false;
  if (origin.host === URL.parse(`${origin.protocol}//${headers.host}`)?.host) return true;
  // A proxy may drop the port from `Host`, or put its upstream's address there.
  const isRewritten = host.port === "" || host.hostname !== origin.hostname;
  const browserAgrees = (headers["sec-fetch-site"] ?? "same-origin") === "same-origin";
  return isRewritten && browserAgrees && listedHosts.includes(origin.hostname);
}

/** `Host` stops a site that points its own name at this machine, and `Origin` one that calls it from its page. */
export function refuseStrangers(request: IncomingMessage, settings: Settings): void {
  const named = request.headers.host ?? "";
  const host = /^[\w.:[\]-]+$/.test(named) ? URL.parse(`http://${named}`) : undefined;
  if (!host || !settings.allowedHosts.includes(host.hostname.replace(/\.$/, ""))) {
    throw new Refusal("forbidden", "This server does not answer to that host name. Add it to SAYWHEN_ALLOWED_HOSTS.");
  }
  if (request.headers.origin !== undefined && !isOwnOrigin(request, host, settings)) {
    const advice = "Behind a proxy, add its public name to SAYWHEN_ALLOWED_HOSTS.";
    throw new Refusal("forbidden", `Requests from another site's page are refused. ${advice}`);
  }
}

/** Replaces what the client claims about itself with what is known. */
export function noteClient({ headers, socket }: IncomingMessage, { proxies }: Settings): void {
  // Each proxy appends the address that called it. Anything before those is the client's own word.
  const forwarded =
    proxies > 0
      ? String(headers["x-forwarded-for"] ?? "")
          .split(",")
          .slice(-proxies)
      : [];
  headers[CLIENT_ADDRESS_HEADER] = forwarded[0]?.trim() || socket.remoteAddress;
  // Believed from anyone: a lie only makes the liar's own cookie stricter.
  const isSecure = /^https/i.test(String(headers["x-forwarded-proto"] ?? headers.origin));
  headers["x-forwarded-proto"] = isSecure ? "https" : "http";
}

export const pathOf = ({ url = "/" }: IncomingMessage): string => url.split("?", 1)[0] ?? url;

export function headersIn({ headers }: IncomingMessage): Headers {
  return new Headers(Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]));
}
