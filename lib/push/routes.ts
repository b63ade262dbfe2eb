// None is mounted: a subscription belongs to the service worker of Saywhen's own page.
import type { CoreServices } from "../capability.ts";
import { noContent, type Route, route } from "../http/route.ts";
import { messageOf, Refusal } from "../protocol/errors.ts";
import { IdPath } from "../protocol/paths.ts";
import { Device, DeviceChanges, NewDevice, PushOverview } from "../protocol/push.ts";
import { pushTo } from "./deliver.ts";
import { addDevice, type DeviceRow, devicesOf, found, removeDevice, setShowsText } from "./devices.ts";
import { publicKeyToSubscribe } from "./keys.ts";

const TEST = { headline: "Notifications work on this device", path: "/settings/notifications", tag: "test" };

const replies = { 200: { description: "The device.", schema: Device } };

const deviceOf = ({ id, name, endpoint, showsText, createdAt }: DeviceRow): Device => ({
  id,
  name,
  endpoint,
  showsText,
  createdAt: createdAt.getTime(),
});

export const pushRoutes = (services: CoreServices): Route[] => [
  route(
    "GET /api/push",
    {
      summary: "List the devices that get your notifications",
      replies: { 200: { description: "With the key to subscribe with.", schema: PushOverview } },
    },
    async ({ user }) => {
      const publicKey = await publicKeyToSubscribe(services);
      return Response.json({ publicKey, devices: (await devicesOf(services, user.id)).map(deviceOf) });
    },
  ),
  route(
    "POST /api/push",
    { summary: "Send notifications to this browser, until it signs out", body: NewDevice, replies },
    async ({ user, body, request }) => {
      const { settings, accounts } = services;
      const sessionId = (await accounts.sessionOf(request.headers)) ?? null;
      if (settings.auth.enabled && !sessionId)
        throw new Refusal("forbidden", "Only a browser that is signed in can subscribe, and not an API key.");
      const { checkSubscription } = await import("./push-service.ts");
      const endpoint = await checkSubscription(settings, body, request.signal);
      return Response.json(deviceOf(await addDevice(services, { userId: user.id, sessionId }, { ...body, endpoint })));
    },
  ),
  route(
    "PATCH /api/push/{id}",
    { summary: "Choose whether a device's notifications hold chat text", params: IdPath, body: DeviceChanges, replies },
    async ({ user, params, body }) =>
      Response.json(deviceOf(found(await setShowsText(services, user.id, params.id, body.showsText)))),
  ),
  route(
    "DELETE /api/push/{id}",
    { summary: "End a device's notifications", params: IdPath, replies: { 204: { description: "Done." } } },
    async ({ user, params }) => {
      found(await removeDevice(services, user.id, params.id));
      return noContent();
    },
  ),
  route(
    "POST /api/push/{id}/test",
    {
      summary: "Send a device a notification now",
      params: IdPath,
      replies: { 204: { description: "Its push service has taken it." } },
    },
    async ({ user, params, request }) => {
      const device = found((await devicesOf(services, user.id)).filter(({ id }) => id === params.id));
      const isSent = await pushTo(services, device, TEST, request.signal).catch((error: unknown) => {
        throw new Refusal("unavailable", `The test could not be sent. ${messageOf(error)}`);
      });
      if (isSent) return noContent();
      throw new Refusal("conflict", "The browser has ended this subscription. Switch notifications on again.");
    },
  ),
];
