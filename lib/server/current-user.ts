import { headers } from "next/headers";
import { cache } from "react";
import type { User } from "../protocol/providers.ts";
import { currentServices } from "./services.ts";

/** For pages: who is asking, or `undefined` if they are signed out. It keeps a page from being prerendered. */
export const currentUser = cache(async (): Promise<User | undefined> => {
  const sent = await headers();
  return currentServices().accounts.identify(sent);
});
