// The pair of keys (VAPID) by which push services know this installation. Each subscription is tied to it.
import type { VapidKeys } from "web-push";
import type { CoreServices } from "../capability.ts";
import { pushDevices } from "../db/schema/push.ts";

const DOCUMENT = "push-keys";

type Stored = { publicKey: string; sealed: string };

async function newKeys({ accounts }: CoreServices): Promise<Stored> {
  const { publicKey, privateKey } = (await import("web-push")).generateVAPIDKeys();
  return { publicKey, sealed: accounts.seal(privateKey) };
}

function unsealed({ accounts }: CoreServices, { publicKey, sealed }: Stored): VapidKeys | undefined {
  try {
    return { publicKey, privateKey: accounts.unseal(sealed) };
  } catch {
    return undefined;
  }
}

/** Made on first use. Of two replicas that make them at once, both get the first one's. */
export async function vapidKeys(services: CoreServices): Promise<VapidKeys> {
  const { documents } = services;
  const stored =
    (await documents.get<Stored>(DOCUMENT)) ?? (await documents.setIfAbsent(DOCUMENT, await newKeys(services)));
  const keys = unsealed(services, stored);
  if (keys) return keys;
  throw new Error("AUTH_SECRET has changed, so no push can be signed. Switch notifications on again in Settings.");
}

/** For a new subscription. Keys that a changed `AUTH_SECRET` cannot read are replaced, and their devices dropped. */
export async function publicKeyToSubscribe(services: CoreServices): Promise<string> {
  const { documents, database } = services;
  const stored = await documents.get<Stored>(DOCUMENT);
  if (stored && !unsealed(services, stored)) {
    const fresh = await newKeys(services);
    await database.orm.delete(pushDevices);
    await documents.update<Stored>(DOCUMENT, fresh, (now) => (now.publicKey === stored.publicKey ? fresh : now));
  }
  return (await vapidKeys(services)).publicKey;
}

/** The generated secret lies in the database, so the key moves under `AUTH_SECRET` as soon as there is one. */
export async function resealKeys(services: CoreServices): Promise<void> {
  const { settings, documents, accounts } = services;
  const stored = settings.auth.secret ? await documents.get<Stored>(DOCUMENT) : undefined;
  const keys = stored && unsealed(services, stored);
  if (keys) await documents.set(DOCUMENT, { ...stored, sealed: accounts.seal(keys.privateKey) });
}
