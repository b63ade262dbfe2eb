import { eq, lt, sql } from "drizzle-orm";
import ipaddr from "ipaddr.js";
import type { Orm } from "../db/database.ts";
import { signInAttempts as attempts } from "../db/schema/accounts.ts";

/** One IPv6 customer has a whole /64. */
function clientOf(address: string): string {
  if (!ipaddr.isValid(address)) return "unknown";
  const parsed = ipaddr.process(address);
  return parsed instanceof ipaddr.IPv6 ? parsed.toNormalizedString().split(":", 4).join(":") : parsed.toString();
}

/**
 * Counts an attempt before it is made, so that a burst cannot slip past, and in the database, which replicas share.
 * Returns the seconds to wait if it is one too many.
 */
export async function countAttempt(
  orm: Orm,
  address: string,
  perMinute: number,
  way: "password" | "sso" = "password",
): Promise<number | undefined> {
  const client = way === "password" ? clientOf(address) : `${way} ${clientOf(address)}`;
  await orm.delete(attempts).where(lt(attempts.until, sql`now()`));
  const [row] = await orm
    .insert(attempts)
    .values({ address: client, count: 1, until: sql`now() + interval '1 minute'` })
    .onConflictDoUpdate({ target: attempts.address, set: { count: sql`${attempts.count} + 1` } })
    .returning({
      count: attempts.count,
      wait: sql`ceil(extract(epoch from ${attempts.until} - now()))`.mapWith(Number),
    });
  return row && row.count > perMinute ? Math.max(1, row.wait) : undefined;
}

/** A right password costs nothing, so that a whole office can sign in from one address. */
export async function forgiveAttempt(orm: Orm, address: string): Promise<void> {
  await orm
    .update(attempts)
    .set({ count: sql`greatest(${attempts.count} - 1, 0)` })
    .where(eq(attempts.address, clientOf(address)));
}
