import type { Accounts } from "../accounts/open-accounts.ts";
import type { Handler } from "../http/handler.ts";
import type { Settings } from "../settings/settings.ts";

/** What the files under `app` need of the running server. */
export type Services = { settings: Settings; accounts: Accounts; handler: Handler };

// Next.js bundles its own copy of this module, so the two copies meet on `globalThis`.
const SERVICES = Symbol.for("saywhen.services");
const shared = globalThis as { [SERVICES]?: Services };

export function provideServices(services: Services): void {
  shared[SERVICES] = services;
}

export function currentServices(): Services {
  const services = shared[SERVICES];
  if (!services) throw new Error("Start Saywhen with `npm start` or `npm run dev`: Next.js alone opens no database.");
  return services;
}
