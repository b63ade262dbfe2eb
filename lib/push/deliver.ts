import type { CoreServices } from "../capability.ts";
import { type DeviceRow, devicesOf, removeDevice } from "./devices.ts";
import { vapidKeys } from "./keys.ts";
import { messageFor, type News } from "./news.ts";
import { takeDue } from "./pending.ts";

/** False if the subscription has ended, and the device is now removed. */
export async function pushTo(
  services: CoreServices,
  device: DeviceRow,
  news: News,
  signal: AbortSignal,
): Promise<boolean> {
  const [{ post }, keys] = await Promise.all([import("./push-service.ts"), vapidKeys(services)]);
  const outcome = await post({ settings: services.settings, keys, signal }, device, messageFor(news, device.showsText));
  if (outcome === "gone") await removeDevice(services, device.userId, device.id);
  return outcome === "sent";
}

/** To all of the person's devices side by side, so that one slow service holds up no other. */
export async function tell(services: CoreServices, userId: string, news: News, signal: AbortSignal): Promise<void> {
  const report = (error: unknown): void => void (signal.aborted || services.onError("sending a push", error));
  const devices = await devicesOf(services, userId);
  await Promise.all(devices.map((device) => pushTo(services, device, news, signal).catch(report)));
}

export async function sendDue(services: CoreServices, signal: AbortSignal): Promise<void> {
  const due = await takeDue(services.database);
  await Promise.all(due.map(({ userId, news }) => tell(services, userId, news, signal)));
}
