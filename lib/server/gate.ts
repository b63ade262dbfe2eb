// What every request and every WebSocket passes before anything else reads it.
import type { IncomingMessage } from "node:http";
import { Refusal } from "../protocol/errors.ts";
import { CLIENT_ADDRESS_HEADER } from "../protocol/headers.ts";
import type { Settings } from "../settings/settings.ts";

/** Stops a site that points its own name at this machine. */
export function refuseOtherHosts(request: IncomingMessage, settings: Settings): void {
  const named = request.headers.host ?? "";
  const host = /^[\w.:[\]-]+$/.test(named) ? URL.parse(`http://${named}`) : undefined;
  if (!host || !settings.allowedHosts.includes(host.hostname.replace(/\.$/, ""))) {
    throw new Refusal("forbidden", "This server does not answer to that host name. Add it to SAYWHEN_ALLOWED_HOSTS.");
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
