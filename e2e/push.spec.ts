import { findBrowser } from "../scripts/browser.mjs";
import { call, hang } from "../tests/support/model-server.ts";
import { startPushService } from "../tests/support/push-service.ts";
import { chatPage, expectAccessible } from "./chat-page.ts";
import { test as base, expect } from "./fixtures.ts";

// The usual context is a private window, in which nothing can be installed. Notifications need the whole browser.
const test = base.extend({
  async context({ playwright, launchOptions }, use) {
    const whole = { ...launchOptions, executablePath: findBrowser() };
    const context = await playwright.chromium.launchPersistentContext("", whole);
    await use(context);
    await context.close();
  },
});

test("the app installs, notifies of the chat that is out of view, and a tap opens its card", async ({
  page,
  context,
  model,
  ownApp,
}) => {
  const service = await startPushService();
  const app = await ownApp({ ...model.env, ...service.env });
  const { url } = app;
  const inbox = service.subscribe((await app.request("GET", "/api/push")).json.publicKey);
  // Chromium would subscribe at Google, so its subscription alone is a stand-in.
  await context.grantPermissions(["notifications"], { origin: url });
  await context.addInitScript((json) => {
    const made = { ...json, toJSON: () => json, unsubscribe: async () => localStorage.removeItem("subscribed") };
    Object.assign(PushManager.prototype, {
      subscribe: async () => Object.assign(localStorage, { subscribed: "yes" }) && made,
      getSubscription: async () => (localStorage.subscribed ? made : null),
    });
  }, inbox.json);
  const devTools = await context.newCDPSession(page);
  const registered = new Promise<string>((resolve) =>
    devTools.on("ServiceWorker.workerRegistrationUpdated", ({ registrations: [first] }) => {
      if (first) resolve(first.registrationId);
    }),
  );
  await devTools.send("ServiceWorker.enable");

  await page.goto(`${url}/settings/notifications`);
  await page.getByRole("switch", { name: "Notify me on this device" }).click();
  await expect(page.getByRole("switch", { name: "Show chat text in notifications" })).not.toBeChecked();
  await page.getByRole("button", { name: "Send a test" }).click();
  await expect(page.getByText("Sent. If nothing appears")).toBeVisible();
  await expectAccessible(page);
  expect((await devTools.send("Page.getAppManifest")).url).toBe(`${url}/manifest.webmanifest`);
  expect(await devTools.send("Page.getInstallabilityErrors")).toEqual({ installabilityErrors: [] });

  const watched = model.script(call(["ask_user", { question: "Coffee?" }]), hang("Grinding"));
  await page.goto(`${url}/chat/${watched.tag}`);
  const { send, log } = chatPage(page);
  await send(watched.tag);
  await expect(log).toContainText("Coffee?");
  // It asks later, so the watched chat's push would have come before its own.
  const away = model.script(call(["ask_user", { question: "Tea?" }]));
  const { metadata } = (await app.request("POST", "/api/run", { chatId: away.tag, text: away.tag })).json;
  const path = `/chat/${away.tag}?call=${metadata.calls[0].id}`;
  await expect.poll(() => inbox.got.map((push) => push.path)).toEqual(["/settings/notifications", path]);

  const push = { origin: url, registrationId: await registered, data: JSON.stringify(inbox.got[1]) };
  await devTools.send("ServiceWorker.deliverPushMessage", push);
  const worker = context.serviceWorkers()[0]!;
  const shown = () => worker.evaluate("registration.getNotifications().then((all) => all.map(({ body }) => body))");
  await expect.poll(shown).toEqual(["A question needs your answer"]);

  await page.evaluate(() => Object.assign(window, { isSameLoad: true }));
  await worker.evaluate(`registration.getNotifications().then(([notification]) => {
    const tap = new NotificationEvent("notificationclick", { notification });
    // Only a real tap may keep the worker alive, or focus a window.
    dispatchEvent(Object.assign(tap, { waitUntil: (work) => work.catch(() => {}) }));
  })`);
  await expect(page).toHaveURL(url + path);
  await expect(log.getByText("Tea?").first()).toBeInViewport();
  expect(await page.evaluate(async () => ["isSameLoad" in window, await caches.keys()])).toEqual([true, []]);
  await service.close();
});
