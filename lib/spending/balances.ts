// What this process knows of each person's limits and month, so that a request need not wait for the database.
import { LRUCache } from "lru-cache";
import { limitsThatApply, MEMBER_LIMITS, NO_LIMITS } from "../accounts/limits.ts";
import type { Database } from "../db/database.ts";
import { LOCAL_USER } from "../protocol/providers.ts";
import type { Limits, SetPrice } from "../protocol/spending.ts";
import { nanosOf } from "../util/money.ts";
import { dayOf, firstDayOfMonth } from "./months.ts";
import { ALL_PRICES } from "./prices.ts";

/** Amounts are billionths of a dollar. */
export class Balance {
  readonly userId: string;
  limits = NO_LIMITS;
  isSuspended = false;
  prices: SetPrice[] = [];
  /** When the database was asked for all this, on the clock of `performance.now()`. */
  askedAt = Number.NEGATIVE_INFINITY;
  /** What this process has counted, and how much of that it has written to the ledger. */
  counted = 0;
  written = 0;
  /** When its latest write ended. While one is on its way, never. */
  writtenAt = 0;
  /** What the ledger has for this month, less `written`. */
  elsewhere = 0;

  constructor(userId: string) {
    this.userId = userId;
  }

  get spent(): number {
    return this.elsewhere + this.counted;
  }

  get hasBudget(): boolean {
    return this.limits.monthlyBudget !== null;
  }

  get left(): number {
    const { monthlyBudget } = this.limits;
    return monthlyBudget === null ? Number.POSITIVE_INFINITY : nanosOf(monthlyBudget) - this.spent;
  }

  get isSpent(): boolean {
    return this.left <= 0;
  }
}

type Person = { admin: boolean | null; suspended: boolean | null; limits: Limits | null; usd: number };

const READ = `
  select (select value from documents where key = '${MEMBER_LIMITS}'), ${ALL_PRICES}, (
    select json_agg(json_build_object('admin', admin, 'suspended', suspended, 'limits', limits, 'usd', (
      select coalesce(sum(usd), 0) from ledger_days where payer_id = asked.id and day >= $2::text::date
    )) order by place)
    from json_array_elements_text($1::json) with ordinality as asked(id, place) left join users on users.id = asked.id
  )`;

export class Balances {
  readonly #database: Database;
  readonly #known = new LRUCache<string, Balance>({ max: 10_000, memoMethod: (userId) => new Balance(userId) });
  #changedAt = 0;

  constructor(database: Database) {
    this.#database = database;
  }

  of(userId: string): Balance {
    return this.#known.memo(userId);
  }

  /** Someone's limits or a price may have changed, so nothing that was read until now is fresh. */
  outdate(): void {
    this.#changedAt = performance.now();
  }

  /** Reads again, in one statement, those that are older than is allowed with a budget, or without one. */
  async refresh(balances: Balance[], oldestMs: { withBudget: number; without: number }): Promise<void> {
    const askedAt = performance.now();
    const stale = balances.filter(({ hasBudget, askedAt: before }) => {
      return before <= this.#changedAt || askedAt - before >= (hasBudget ? oldestMs.withBudget : oldestMs.without);
    });
    if (stale.length === 0) return;
    const parameters = [JSON.stringify(stale.map(({ userId }) => userId)), firstDayOfMonth(dayOf(Date.now()))];
    const [[ofMembers, prices, people]] = (await this.#database.prepared(READ, parameters)) as [
      [Limits | null, SetPrice[], Person[]],
    ];
    for (const [place, { admin, suspended, limits, usd }] of people.entries()) {
      const balance = stale[place];
      if (!balance || balance.askedAt > askedAt) continue;
      balance.askedAt = askedAt;
      balance.prices = prices;
      balance.isSuspended = suspended ?? false;
      balance.limits = limitsThatApply(limits ?? {}, admin ?? balance.userId === LOCAL_USER, ofMembers ?? {});
      // Nobody can tell whether the sum has a write that crossed this read. The ledger's own reads never cross one.
      if (balance.writtenAt <= askedAt) balance.elsewhere = nanosOf(usd) - balance.written;
    }
  }
}
