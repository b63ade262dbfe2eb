// Talking to a browser's push service. Its address comes from a person, so it is guarded as `fetch_url`'s are.
import { ECDH } from "node:crypto";
import { request } from "undici";
import { generateRequestDetails, type VapidKeys } from "web-push";
import { messageOf, Refusal } from "../protocol/errors.ts";
import { LONGEST_ENDPOINT, type NewDevice, type PushMessage } from "../protocol/push.ts";
import type { Settings } from "../settings/settings.ts";
import { isAllowedHost } from "../tools/built-in/addresses.ts";
import { type AddressRules, checkAddress, guardedAgent } from "../tools/built-in/guarded-agent.ts";
import { withDeadline } from "../util/deadline.ts";
import type { DeviceRow } from "./devices.ts";

const PATIENCE = { ms: 10_000, message: "The push service did not answer within 10 seconds." };
/** How long the service keeps a push for a device that is off. */
const KEEP_SECONDS = 24 * 60 * 60;
const AUTH_BYTES = 16;
const GONE = [404, 410];

const rulesOf = (settings: Settings): AddressRules => ({
  allowedHosts: settings.fetchAllowedHosts,
  proxy: settings.fetchProxy,
});

/** Services want a contact, and take only an https or a mailto address. */
const contactOf = ({ publicUrl }: Settings): string =>
  publicUrl?.startsWith("https:") ? publicUrl : "mailto:nobody@example.com";

function checkKeys({ p256dh, auth }: NewDevice["keys"]): void {
  const point = Buffer.from(p256dh, "base64url");
  try {
    if (
      point.equals(ECDH.convertKey(point, "prime256v1") as Buffer) &&
      Buffer.byteLength(auth, "base64url") === AUTH_BYTES
    )
      return;
  } catch {
    // It is no point of the curve.
  }
  throw new Refusal("malformed", `The keys must be an uncompressed P-256 key and a secret of ${AUTH_BYTES} bytes.`);
}

/** Refuses a subscription that nothing could or may be pushed to. Gives its address in the normal form. */
export async function checkSubscription(settings: Settings, device: NewDevice, signal: AbortSignal): Promise<string> {
  checkKeys(device.keys);
  const url = URL.parse(device.endpoint);
  if (!url || url.href.length > LONGEST_ENDPOINT)
    throw new Refusal("malformed", `The endpoint must be an address of at most ${LONGEST_ENDPOINT} characters.`);
  await withDeadline(signal, PATIENCE, (within) => checkAddress(url, rulesOf(settings), within)).catch((error) => {
    throw new Refusal("malformed", `Saywhen cannot use this browser's push service: ${messageOf(error)}`);
  });
  if (url.protocol !== "https:" && !isAllowedHost(url, settings.fetchAllowedHosts))
    throw new Refusal("malformed", "The endpoint must be an https address.");
  return url.href;
}

/** `gone`: the subscription has ended. Any other refusal throws. No redirect is followed. */
export function post(
  { settings, keys, signal }: { settings: Settings; keys: VapidKeys; signal: AbortSignal },
  { endpoint, p256dh, auth }: DeviceRow,
  message: PushMessage,
): Promise<"sent" | "gone"> {
  const { headers, body } = generateRequestDetails({ endpoint, keys: { p256dh, auth } }, JSON.stringify(message), {
    vapidDetails: { subject: contactOf(settings), ...keys },
    TTL: KEEP_SECONDS,
    urgency: "high",
  });
  const url = new URL(endpoint);
  return withDeadline(signal, PATIENCE, async (within) => {
    const dispatcher = await guardedAgent(url, rulesOf(settings), within);
    try {
      const { statusCode } = await request(url, { method: "POST", headers, body, dispatcher, signal: within });
      if (GONE.includes(statusCode)) return "gone";
      if (statusCode >= 300) throw new Error(`The push service at ${url.host} answered with status ${statusCode}.`);
      return "sent";
    } finally {
      await dispatcher.destroy();
    }
  });
}
