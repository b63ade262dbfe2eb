// It shows notifications, and opens what they are about. It has no `fetch` handler and no cache, on purpose:
// every request goes straight to the server, so the app is never stale and no chat is stored here.

/** The pages that have the sidebar, and so listen for where to go. */
const APP_PAGES = /^\/($|(chat|projects|schedules|settings|archived)(\/|$))/;

self.addEventListener("install", () => self.skipWaiting());

// Browsers end the subscription of a worker that shows nothing, so it is the server that decides what is worth a push.
self.addEventListener("push", (event) => {
  /** @type {import("../lib/protocol/push.ts").PushMessage} */
  const { title, body, path, tag } = event.data.json();
  const options = { body, tag, renotify: true, icon: "/icons/192.png", badge: "/icons/badge.png", data: { path } };
  event.waitUntil(self.registration.showNotification(title, options));
});

/**
 * An open page is asked to go there by itself. Loading it anew would stop the answers that it is reading.
 * @param {string} path
 */
async function show(path) {
  const pathOf = (url) => new URL(url, self.location.origin).pathname;
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const pages = windows.filter(({ url }) => APP_PAGES.test(pathOf(url)));
  const page = pages.find(({ url }) => pathOf(url) === pathOf(path)) ?? pages[0];
  if (!page) return self.clients.openWindow(path);
  page.postMessage({ path });
  return page.focus();
}

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data.path));
});
