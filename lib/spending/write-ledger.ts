import type { Database } from "../db/database.ts";
import type { Charge } from "../protocol/receipt.ts";

export type LedgerKey = {
  id: string;
  payerId: string;
  chatId?: string;
  day: string;
  provider: string;
  model: string;
  purpose: string;
};
export type LedgerRow = { key: LedgerKey; charge: Charge; refused: boolean };

const TOKENS = ["input_tokens", "cached_input_tokens", "output_tokens", "reasoning_tokens"];
const AMOUNTS = [...TOKENS, "usd", "estimated", "refused"];
const COLUMNS = ["id", "payer_id", "chat_id", "day", "provider", "model", "purpose", ...AMOUNTS].join(", ");
const SUMS = ["requests", "unpriced_requests", "estimated_requests", ...TOKENS, "usd"];
const each = (names: string[], write: (name: string) => string): string => names.map(write).join(", ");

// A day's sums gain each new row and lose the one that it replaces, so writing a row twice counts it once. A row that
// has changed since this statement looked is left alone. Days are locked in one order, or replicas would deadlock.
const WRITE = `
  with batch as (select * from json_populate_recordset(null::ledger, $1::json)),
  old as (select ledger.* from batch, lateral (select * from ledger where id = batch.id limit 1) ledger),
  new as (
    insert into ledger (${COLUMNS}, revision)
    select ${COLUMNS}, coalesce(before, 0) + 1 from batch left join (select id, revision as before from old) o using (id)
    on conflict (id) do update set ${each([...AMOUNTS, "revision"], (name) => `${name} = excluded.${name}`)}
      where ledger.revision = excluded.revision - 1
    returning *
  ), summed as (
    insert into ledger_days (payer_id, day, provider, model, ${SUMS.join(", ")})
    select payer_id, day, provider, model, sum(sign), sum(sign * (usd is null)::int), sum(sign * estimated::int),
      ${each(TOKENS, (name) => `sum(sign * ${name})`)}, sum(sign * coalesce(usd, 0))
    from (select 1 as sign, * from new union all select -1, * from old where id in (select id from new)) changes
    where not refused group by 1, 2, 3, 4 order by 1, 2, 3, 4
    on conflict (payer_id, day, provider, model) do update
      set ${each(SUMS, (name) => `${name} = ledger_days.${name} + excluded.${name}`)}
  )
  select count(*)::int from new`;

/** Writes any number of requests as they now stand, in one statement. After a failure it can be repeated. */
export async function writeLedger(database: Database, rows: LedgerRow[]): Promise<void> {
  const records = rows.map(({ key: { payerId, chatId, ...key }, charge: { usage, cost }, refused }) => ({
    ...key,
    payer_id: payerId,
    chat_id: chatId,
    input_tokens: usage.inputTokens,
    cached_input_tokens: usage.cachedInputTokens ?? 0,
    output_tokens: usage.outputTokens,
    reasoning_tokens: usage.reasoningTokens ?? 0,
    usd: cost?.usd,
    estimated: usage.estimated,
    refused,
  }));
  const [row] = await database.prepared<[number]>(WRITE, [JSON.stringify(records)]);
  if (row?.[0] !== rows.length) throw new Error("An earlier write to the ledger arrived late.");
}
