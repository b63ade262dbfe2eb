import { and, eq, isNull, lt, or, type SQL, sql } from "drizzle-orm";
import type { Authorization, AuthorizationStore } from "../protocol/mcp-authorizations.ts";
import type { Database } from "./database.ts";
import { mcpAuthorizationRequests as requests, mcpAuthorizations as table } from "./schema/mcp.ts";

const CHANNEL = "saywhen_mcp_authorizations";

const unchanged = ({ id, sealed }: Pick<Authorization, "id" | "sealed">): SQL | undefined =>
  and(eq(table.id, id), eq(table.sealed, sealed));

/** `reseal` gives `undefined` for tokens that can stay as they are. Those that are being refreshed are sealed anew anyway. */
export async function resealAuthorizations(
  { orm }: Database,
  reseal: (sealed: string) => string | undefined,
): Promise<void> {
  for (const row of await orm.select({ id: table.id, sealed: table.sealed }).from(table)) {
    const sealed = reseal(row.sealed);
    if (sealed)
      await orm
        .update(table)
        .set({ sealed })
        .where(and(unchanged(row), isNull(table.refreshingUntil)));
  }
}

export function authorizationsIn(database: Database): AuthorizationStore {
  const { orm } = database;
  const { id, userId, server, fingerprint, standing } = table;
  const listeners: (() => void)[] = [];

  function announce(): void {
    for (const listener of listeners) listener();
    database.notify(CHANNEL, "");
  }

  return {
    heads: async () => orm.select({ id, userId, server, fingerprint, standing }).from(table),
    onChange(listener) {
      listeners.push(listener);
      database.listen(CHANNEL, listener);
    },
    async find(person, name) {
      const [row] = await orm
        .select()
        .from(table)
        .where(and(eq(userId, person), eq(server, name)));
      return row;
    },
    async save(authorization) {
      await orm
        .insert(table)
        .values(authorization)
        .onConflictDoUpdate({ target: [userId, server], set: { ...authorization, refreshingUntil: null } });
      announce();
    },
    async setStanding(read, next, missingScope) {
      await orm.update(table).set({ standing: next, missingScope }).where(unchanged(read));
      announce();
    },
    async claimRefresh(read, ms) {
      const isFree = or(isNull(table.refreshingUntil), lt(table.refreshingUntil, sql`now()`));
      const claimed = await orm
        .update(table)
        .set({ refreshingUntil: sql`now() + make_interval(secs => ${ms / 1000})` })
        .where(and(unchanged(read), isFree))
        .returning({ id });
      return claimed.length > 0;
    },
    async endRefresh(read, sealed) {
      await orm.update(table).set({ sealed, refreshingUntil: null }).where(unchanged(read));
    },
    async remove(name, person) {
      for (const rows of [requests, table]) {
        await orm.delete(rows).where(and(eq(rows.server, name), person ? eq(rows.userId, person) : undefined));
      }
      announce();
    },
    async addRequest(request) {
      // They are kept for a day after their time, so that whoever comes late can be told just that.
      await orm.delete(requests).where(lt(requests.expiresAt, sql`now() - interval '1 day'`));
      await orm.insert(requests).values(request);
    },
    findRequest: async (stateHash) => (await orm.select().from(requests).where(eq(requests.stateHash, stateHash)))[0],
    spendRequest: async (stateHash) =>
      (await orm.delete(requests).where(eq(requests.stateHash, stateHash)).returning()).length > 0,
  };
}
