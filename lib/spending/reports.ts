// What has been spent, read from the ledger.
import { stringify } from "csv-stringify/sync";
import type { Database } from "../db/database.ts";
import { noSuchChat, Refusal } from "../protocol/errors.ts";
import type { ChatCost, Sums, UsageQuery, UsageReport, UsageRow } from "../protocol/spending.ts";
import { addUsd } from "../util/money.ts";
import { dayOf, firstDayOfMonth, startOfNextMonth } from "./months.ts";

const COUNTS = [
  "requests",
  "unpricedRequests",
  "estimatedRequests",
  "inputTokens",
  "cachedInputTokens",
  "outputTokens",
  "reasoningTokens",
] as const;

const rowsWhere = (condition: string): string => `
  select json_build_object('day', day, 'provider', provider, 'model', model, 'requests', requests,
    'unpricedRequests', unpriced_requests, 'estimatedRequests', estimated_requests, 'inputTokens', input_tokens,
    'cachedInputTokens', cached_input_tokens, 'outputTokens', output_tokens, 'reasoningTokens', reasoning_tokens,
    'usd', case when requests > unpriced_requests then usd end), payer_id, name, email
  from ledger_days left join users on users.id = payer_id
  where day between $1::text::date and $2::text::date and requests > 0 and ${condition}
  order by day, model, provider, payer_id`;
const [OF_EVERYONE, OF_ONE] = [rowsWhere("true"), rowsWhere("payer_id = $3")];

function totalOf(rows: UsageRow[]): Sums {
  const counts = COUNTS.map((name) => [name, rows.reduce((sum, row) => sum + row[name], 0)]);
  return { ...Object.fromEntries(counts), usd: addUsd(rows.map(({ usd }) => usd ?? 0)) };
}

/** Without `userId`, everyone's. */
export async function usageReport(database: Database, query: UsageQuery, userId?: string): Promise<UsageReport> {
  const to = query.to ?? dayOf(startOfNextMonth(Date.now()) - 1);
  const from = query.from ?? firstDayOfMonth(to);
  if (from > to)
    throw new Refusal("malformed", `The field "from" must not be after "to", ${to}.`, { facts: { field: "from" } });
  type Row = [UsageRow, string, string | null, string | null];
  const found = await (userId === undefined
    ? database.prepared<Row>(OF_EVERYONE, [from, to])
    : database.prepared<Row>(OF_ONE, [from, to, userId]));
  const rows = found.map(([row, payerId, name, email]) =>
    userId === undefined ? { ...row, userId: payerId, name: name ?? undefined, email: email ?? undefined } : row,
  );
  return { from, to, total: totalOf(rows), rows };
}

/** A spreadsheet would run a name that begins like a formula, and needs the byte order mark to read UTF-8. */
export function asCsv({ rows }: UsageReport, byPerson: boolean): string {
  const columns = ["day", ...(byPerson ? ["userId", "name", "email"] : []), "provider", "model", ...COUNTS, "usd"];
  const cast = { number: (value: number) => value.toFixed(9).replace(/\.?0+$/, "") };
  return stringify(rows, { columns, header: true, bom: true, escape_formulas: true, cast });
}

// A program may use the id of a deleted chat again, and that chat's requests are not the new one's.
const OF_CHAT = `
  select sum(usd)::float8, bool_or(estimated or usd is null), (count(ledger.id) filter (where usd is null))::int
  from chats left join ledger on chat_id = chats.id and payer_id = user_id and sent_at >= created_at and not refused
  where chats.id = $1 and user_id = $2 group by chats.id`;

export async function chatCost(database: Database, chatId: string, userId: string): Promise<ChatCost> {
  const [row] = await database.prepared<[number | null, boolean, number]>(OF_CHAT, [chatId, userId]);
  if (!row) throw noSuchChat();
  const [usd, estimated, unpricedRequests] = row;
  return { cost: usd === null ? undefined : { usd, estimated }, unpricedRequests };
}
