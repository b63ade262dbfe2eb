// This browser's side of notifications: whether it can have them, and its subscription.
import { messageOf } from "../../protocol/errors.ts";
import { api } from "../api.ts";
import { SERVICE_WORKER } from "./use-service-worker.ts";

/** `obstacle` says why notifications cannot be switched on. `endpoint` is its subscription's, if it has one. */
export type BrowserState = { obstacle?: string; endpoint?: string };

const BLOCKED =
  "Notifications are blocked for Saywhen. Allow them in your browser's settings for this site, or in your device's settings if Saywhen is installed. A private window cannot have them.";

// The first that fits counts, since most browsers also name the ones that they are built on.
const BROWSERS = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Opera: /OPR/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
const SYSTEMS = { Android: /Android/, iPhone: /iPhone/, iPad: /iPad/, Windows: /Windows/, Mac: /Mac/, Linux: /Linux/ };

const named = (names: Record<string, RegExp>): string | undefined =>
  Object.entries(names).find(([, sign]) => sign.test(navigator.userAgent))?.[0];

function system(): string | undefined {
  const name = named(SYSTEMS);
  // An iPad says that it is a Mac.
  return name === "Mac" && navigator.maxTouchPoints > 1 ? "iPad" : name;
}

function obstacle(): string | undefined {
  if (!isSecureContext)
    return "Notifications need HTTPS, and this address has none. Ask whoever runs Saywhen for one that begins with https.";
  if ("serviceWorker" in navigator && "PushManager" in window && "Notification" in window)
    return Notification.permission === "denied" ? BLOCKED : undefined;
  if (system() === "iPhone" || system() === "iPad")
    return "Install Saywhen first: tap Share, then Add to Home Screen, and open it from there. It needs iOS 16.4 or later.";
  return "This browser cannot receive notifications. A private window often cannot.";
}

const subscription = async (): Promise<PushSubscription | null | undefined> =>
  (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();

export async function readBrowserState(): Promise<BrowserState> {
  const why = obstacle();
  return why ? { obstacle: why } : { endpoint: (await subscription().catch(() => null))?.endpoint };
}

export const unsubscribe = async (): Promise<unknown> => (await subscription())?.unsubscribe();

async function newSubscription(publicKey: string): Promise<PushSubscription> {
  await navigator.serviceWorker.register(SERVICE_WORKER);
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier one may have ended, or be for another key or person.
  await unsubscribe();
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
}

/** Call it straight from a press: Safari asks for permission only then. */
export async function subscribe(publicKey: string): Promise<void> {
  const permission = await Notification.requestPermission();
  // `readBrowserState` now says so.
  if (permission === "denied") return;
  if (permission !== "granted") throw new Error("Notifications stay off until you allow them when your browser asks.");
  const made = await newSubscription(publicKey).catch((error: unknown) => {
    throw new Error(
      `Your browser could not use its push service, which may be off or out of reach. ${messageOf(error)}`,
    );
  });
  const name = [named(BROWSERS) ?? "A browser", system()].filter(Boolean).join(" on ");
  await api("/api/push", { body: { ...made.toJSON(), name } });
}
