// The ledger, held against the model's own count, with the allowances of docs/models.md and no others.
import type { UsageReport } from "../lib/protocol/spending.ts";
import { USD_PER_TOKEN } from "./budgets.ts";
import { pollWhileWorking } from "./clocks.ts";
import { read } from "./people.ts";
import { tokensWritten } from "./speaker.ts";
import { query } from "./sql.ts";
import { allOf, type Stored } from "./stored.ts";
import type { Replica, Served } from "./witnessed.ts";
import type { World } from "./world.ts";

/** A row follows its stream "about once a second", so a replica that dies takes that much along. This is twice it. */
const WRITTEN_WITHIN_MS = 2500;
/** What the model sent just before its request was cut may never have been read. */
const READ_WITHIN_MS = 1000;
/** Input is estimated from its text, without what the request wraps around it. */
const LEAST_SHARE_OF_INPUT = 0.5;

type Row = { chatId: string; input: number; output: number; usd: number; estimated: boolean };
/** On each replica's clock, when the ledger was read. */
type ReadAt = Map<Replica, number>;

const ROWS = `
  select chat_id as "chatId", input_tokens::int as input, output_tokens::int as output, usd::float8, estimated
  from ledger where not refused`;

const sum = <T>(items: T[], amount: (item: T) => number): number => items.reduce((all, item) => all + amount(item), 0);

/** Enough to tell a row that died with its replica from one that was never made. */
function storyOf({ run, replica, life, arrivedAt, closedAt, request, output }: Served): string {
  const times = `came at ${arrivedAt} and ${request.cutOff ? "was cut" : "ended"} at ${closedAt} after ${output.length} pieces`;
  return `That of ${run?.id ?? request.body.model} ${times}; ${replica.name} lived until ${life.endedAt ?? "the end"}.`;
}

/** A completed run has read all its answers to their end, so its receipt has the model's own count. */
export function checkUsage(world: World, stored: Stored): void {
  const tree = allOf(stored);
  for (const { run, receipt } of tree) {
    for (const served of receipt.status === "completed" ? run.served : run.served.slice(0, -1)) served.wasRead = true;
  }
  if (tree.some(({ receipt }) => receipt.status !== "completed")) return;
  const served = tree.flatMap(({ run }) => run.served);
  const counted = [sum(served, (each) => each.inputTokens), sum(served, (each) => each.reportedOutput ?? 0)].join();
  const { inputTokens, outputTokens } = stored.receipt.usage;
  const said = [inputTokens, outputTokens].join();
  if (said !== counted) world.report("ledger", stored.run.id, `The model counted ${counted}, and its receipt ${said}.`);
}

function checkRows(world: World, about: string, rows: Row[], served: Served[], readAt: ReadAt): void {
  const report = (what: string): void => world.report("ledger", about, what);
  const storedUntil = ({ life, replica }: Served): number =>
    (life.endedAt ?? readAt.get(replica) ?? 0) - WRITTEN_WITHIN_MS;
  const isOwedExactly = (each: Served): boolean =>
    Boolean(each.wasRead && each.reportedOutput) && (each.closedAt ?? 0) + READ_WITHIN_MS <= storedUntil(each);
  const isOwed = (each: Served): boolean => each.arrivedAt <= storedUntil(each);
  // Two can have the same count, as when a title is asked for again after a kill. A row goes to the one that must have it.
  const claimOf = (each: Served): number => Number(isOwed(each)) + Number(isOwedExactly(each));
  const rest = served.toSorted((a, b) => claimOf(b) - claimOf(a));
  for (const { input, output, usd, estimated } of rows) {
    world.count(`ledger: ${estimated ? "estimated" : "exact"} rows`);
    if (Math.abs(usd - output * USD_PER_TOKEN) > 1e-9) report(`${output} tokens cost $${usd}.`);
    if (estimated) continue;
    const place = rest.findIndex((each) => each.inputTokens === input && each.reportedOutput === output);
    if (place < 0) report(`A row has ${input} and ${output} tokens as the model's count, which it never gave.`);
    else rest.splice(place, 1);
  }
  for (const { reportedOutput } of rest.filter(isOwedExactly))
    report(`The model's count of ${reportedOutput} is in no row.`);

  const estimates = rows.filter(({ estimated }) => estimated);
  const owed = rest.filter(isOwed);
  const least = sum(owed, (each) => {
    const until = Math.min(storedUntil(each), (each.closedAt ?? 0) - READ_WITHIN_MS);
    return Math.floor(each.output.findLast(({ at }) => at <= until)?.tokens ?? 0);
  });
  const most = sum(rest, (each) => each.reportedOutput ?? Math.ceil(tokensWritten(each)));
  const [input, output] = [sum(estimates, (row) => row.input), sum(estimates, (row) => row.output)];
  if (output < least || output > most)
    report(`Its estimates have ${output} tokens of output, and not ${least} to ${most}.`);
  // There may be more rows: a request that is stopped on its way is counted, and never arrives.
  if (estimates.length < owed.length || input < LEAST_SHARE_OF_INPUT * sum(owed, (each) => each.inputTokens)) {
    report(
      `${owed.length} requests were cut, and ${estimates.length} rows estimate ${input} tokens of input. ${owed.map(storyOf).join(" ")}`,
    );
  }
}

/** Budgets and reports go by sums that are kept beside the rows. A late title may come between the two reads. */
async function checkSums(world: World): Promise<void> {
  let [ofRows, reported] = ["", ""];
  const agree = await pollWhileWorking(world, WRITTEN_WITHIN_MS, async () => {
    const rows = await query<Row>(world, ROWS);
    const path = "/api/usage?everyone=1&from=2000-01-01";
    const total = (await read<UsageReport>(world.replicas[0].app, world.admin, path))?.total;
    ofRows = [rows.length, sum(rows, (row) => row.output), sum(rows, (row) => row.usd).toFixed(3)].join();
    reported = [total?.requests, total?.outputTokens, total?.usd?.toFixed(3)].join();
    return ofRows === reported;
  });
  if (!agree)
    world.report("ledger", "usage", `The rows' requests, output and cost are ${ofRows}, and the report's ${reported}.`);
}

/** After `checkUsage` and `checkFirings`, which tell it what was read, and whose chats are whose. */
export async function checkLedger(world: World): Promise<void> {
  const readAt: ReadAt = new Map(world.replicas.map((replica) => [replica, replica.workingMs]));
  const byChat = new Map<string, Row[]>();
  for (const row of await query<Row>(world, ROWS)) byChat.set(row.chatId, [...(byChat.get(row.chatId) ?? []), row]);
  const rowsOf = (chatId: string): Row[] => byChat.get(chatId) ?? [];
  for (const { id, served } of world.chats) checkRows(world, id, rowsOf(id), served, readAt);
  for (const { text, chatIds, served } of world.schedules)
    checkRows(world, text, chatIds.flatMap(rowsOf), served, readAt);
  await checkSums(world);
}
