import { randomUUID } from "node:crypto";
import { and, eq, isNull, ne, not, type SQL, sql } from "drizzle-orm";
import type { CoreServices } from "../capability.ts";
import { pushDevices } from "../db/schema/push.ts";
import { Refusal } from "../protocol/errors.ts";
import type { NewDevice } from "../protocol/push.ts";
import { MOST_DEVICES } from "../protocol/push-limits.ts";
import { cleanText } from "../util/text.ts";

export type DeviceRow = typeof pushDevices.$inferSelect;

/** A device gets pushes for as long as its browser could open the app. */
function isSignedIn({ settings }: CoreServices): SQL {
  if (!settings.auth.enabled) return isNull(pushDevices.sessionId);
  return sql`exists (
    select from sessions join users on users.id = sessions.user_id
    where sessions.id = push_devices.session_id and sessions.expires_at > now() and not users.suspended)`;
}

const isOwn = (userId: string, id: string): SQL | undefined =>
  and(eq(pushDevices.userId, userId), eq(pushDevices.id, id));

export function found(rows: DeviceRow[]): DeviceRow {
  if (rows[0]) return rows[0];
  throw new Refusal("not-found", "Notifications are no longer on for that device.");
}

export const devicesOf = (services: CoreServices, userId: string): Promise<DeviceRow[]> =>
  services.database.orm
    .select()
    .from(pushDevices)
    .where(and(eq(pushDevices.userId, userId), isSignedIn(services)))
    .orderBy(pushDevices.createdAt, pushDevices.id);

/** Everyone who has a device. One cached answer serves all, so those who have none cost no query of their own. */
export const subscribers = ({ database, accounts }: CoreServices): Promise<Set<string>> =>
  accounts.cache.get("push subscribers", async () => {
    const rows = await database.orm.selectDistinct({ userId: pushDevices.userId }).from(pushDevices);
    return new Set(rows.map(({ userId }) => userId));
  });

/** The same address again is the same device. */
export async function addDevice(
  services: CoreServices,
  { userId, sessionId }: Pick<DeviceRow, "userId" | "sessionId">,
  { endpoint, keys, name, showsText }: NewDevice,
): Promise<DeviceRow> {
  const isTheirs = eq(pushDevices.userId, userId);
  const values = { sessionId, name: cleanText(name), showsText, ...keys };
  const rows = await services.database.transaction(async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(hashtext(${`saywhen devices ${userId}`}))`);
    await tx.delete(pushDevices).where(and(isTheirs, not(isSignedIn(services))));
    if ((await tx.$count(pushDevices, and(isTheirs, ne(pushDevices.endpoint, endpoint)))) >= MOST_DEVICES)
      throw new Refusal("conflict", `Notifications are on for ${MOST_DEVICES} devices, the limit. Remove one first.`);
    return tx
      .insert(pushDevices)
      .values({ id: randomUUID(), userId, endpoint, ...values })
      .onConflictDoUpdate({ target: [pushDevices.userId, pushDevices.endpoint], set: values })
      .returning();
  });
  services.accounts.cache.drop();
  return found(rows);
}

export const setShowsText = (
  { database }: CoreServices,
  userId: string,
  id: string,
  showsText: boolean,
): Promise<DeviceRow[]> => database.orm.update(pushDevices).set({ showsText }).where(isOwn(userId, id)).returning();

export const removeDevice = ({ database }: CoreServices, userId: string, id: string): Promise<DeviceRow[]> =>
  database.orm.delete(pushDevices).where(isOwn(userId, id)).returning();
