import { api } from "./api.ts";
import { forgetDrafts } from "./drafts.ts";
import { leavePage, tellTabsOfUser } from "./page-user.ts";

/** They may hold chat text, which the next person at this device must not find. */
async function closeNotifications(): Promise<void> {
  const registration = await navigator.serviceWorker.getRegistration();
  for (const notification of (await registration?.getNotifications()) ?? []) notification.close();
}

export async function signOut(): Promise<void> {
  await api("/api/auth/sign-out", { body: {} });
  forgetDrafts();
  // It fails where there are no notifications to be had.
  await closeNotifications().catch(() => {});
  tellTabsOfUser(null);
  leavePage("/sign-in");
}
