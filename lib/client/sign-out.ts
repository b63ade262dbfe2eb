import { api } from "./api.ts";
import { forgetDrafts } from "./drafts.ts";
import { leavePage, tellTabsOfUser } from "./page-user.ts";

export async function signOut(): Promise<void> {
  await api("/api/auth/sign-out", { body: {} });
  forgetDrafts();
  tellTabsOfUser(null);
  leavePage("/sign-in");
}
