import { Refusal } from "../protocol/errors.ts";
import type { Settings } from "../settings/settings.ts";

/** Another port of the same machine is another site. */
function isOwnOrigin(headers: Headers, host: string, listedHosts: string[]): boolean {
  const origin = URL.parse(headers.get("origin") ?? "");
  const addressed = origin && URL.parse(`${origin.protocol}//${host}`);
  if (!origin || !addressed) return false;
  if (origin.host === addressed.host) return true;
  // A proxy may drop the port from `Host`, or put its upstream's address there.
  const isRewritten = addressed.port === "" || addressed.hostname !== origin.hostname;
  const browserAgrees = (headers.get("sec-fetch-site") ?? "same-origin") === "same-origin";
  return isRewritten && browserAgrees && listedHosts.includes(origin.hostname);
}

/** Keeps another site's page from using a visitor's cookie. `listedHosts` are the names that a proxy may serve. */
export function refuseOtherOrigins({ headers, url }: Pick<Request, "headers" | "url">, listedHosts: string[]): void {
  if (!headers.has("origin") || isOwnOrigin(headers, headers.get("host") ?? new URL(url).host, listedHosts)) return;
  const advice = "Behind a proxy, add its public name to SAYWHEN_ALLOWED_HOSTS.";
  throw new Refusal("forbidden", `Requests from another site's page are refused. ${advice}`);
}

/** Where the browser that sent this request reaches the server, such as `https://chat.example.com`. */
export function publicOrigin(
  { headers, url }: Pick<Request, "headers" | "url">,
  { publicUrl, listedHosts }: Pick<Settings, "publicUrl" | "listedHosts">,
): string {
  if (publicUrl) return publicUrl;
  const own = new URL(url);
  const host = headers.get("host") ?? own.host;
  // The browser's own word holds even if a proxy rewrites `Host`, but it comes only with a POST or the like.
  if (isOwnOrigin(headers, host, listedHosts)) return new URL(headers.get("origin") as string).origin;
  const scheme = headers.get("x-forwarded-proto")?.startsWith("https") ? "https:" : own.protocol;
  const forwarded = URL.parse(`${scheme}//${headers.get("x-forwarded-host")}`);
  return forwarded && listedHosts.includes(forwarded.hostname)
    ? forwarded.origin
    : new URL(`${scheme}//${host}`).origin;
}
