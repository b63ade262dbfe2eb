import type { Database } from "./database.ts";
import { arrayLiteral } from "./read-runs.ts";

// A lease that has run out is never revived: someone may be settling its run.
const RENEW = `
  update runs set lease_until = now() + make_interval(secs => $2)
  where owner = any($1::text::uuid[]) and lease_until > now() returning owner, length`;
const LENGTHS = "select owner, length from runs where owner = any($1::text::uuid[])";
const OWNED =
  "select key, chat_id, owner, lease_until < now() from runs where owner is not null and ($1::boolean or lease_until < now())";
// The new lease is nobody's and is over already, so if the taker dies too, the next one finds the run.
const REVOKE = `
  update runs set owner = gen_random_uuid(), lease_until = now() - interval '1 second'
  where key = $1 and owner = $2 and ($3::boolean or lease_until < now())`;

/** How many events each of these owners' runs has, renewing their leases if `seconds` is given. The lost are left out. */
export async function checkLeases(
  database: Database,
  owners: string[],
  seconds?: number,
): Promise<Map<string, number>> {
  const list = arrayLiteral(owners);
  const rows = seconds
    ? database.prepared<[string, number]>(RENEW, [list, seconds])
    : database.prepared<[string, number]>(LENGTHS, [list]);
  return new Map(await rows);
}

export type OwnedRun = { key: string; chatId: string; owner: string; leaseExpired: boolean };

export async function ownedRuns(database: Database, which: "all" | "expired"): Promise<OwnedRun[]> {
  const rows = await database.prepared<[string, string, string, boolean]>(OWNED, [which === "all"]);
  return rows.map(([key, chatId, owner, leaseExpired]) => ({ key, chatId, owner, leaseExpired }));
}

/** After this, `owner` can write nothing more. Without `force`, only if its lease has run out. */
export async function revoke(database: Database, key: string, owner: string, force: boolean): Promise<void> {
  await database.prepared(REVOKE, [key, owner, force]);
}
