// Adding up the rows of a usage report, by day, model or person.
import type { Sums, UsageRow } from "../../protocol/spending.ts";
import { addUsd } from "../../util/money.ts";
import { formatCost } from "./money.ts";

/** `row` is the first of the group's rows, which tells its name. */
export type Group = { key: string; row: UsageRow; sums: Sums };

function addUp(rows: UsageRow[]): Sums {
  const sum = (read: (row: UsageRow) => number): number => rows.reduce((total, row) => total + read(row), 0);
  return {
    requests: sum((row) => row.requests),
    unpricedRequests: sum((row) => row.unpricedRequests),
    estimatedRequests: sum((row) => row.estimatedRequests),
    inputTokens: sum((row) => row.inputTokens),
    cachedInputTokens: sum((row) => row.cachedInputTokens),
    outputTokens: sum((row) => row.outputTokens),
    reasoningTokens: sum((row) => row.reasoningTokens),
    usd: addUsd(rows.map((row) => row.usd ?? 0)),
  };
}

export const tokensIn = ({ inputTokens, outputTokens }: Sums): number => inputTokens + outputTokens;

/** The costliest comes first. */
export function groupBy(rows: UsageRow[], keyOf: (row: UsageRow) => string): Group[] {
  const groups = new Map<string, [UsageRow, ...UsageRow[]]>();
  for (const row of rows) {
    const group = groups.get(keyOf(row));
    if (group) group.push(row);
    else groups.set(keyOf(row), [row]);
  }
  return [...groups]
    .map(([key, members]) => ({ key, row: members[0], sums: addUp(members) }))
    .sort((a, b) => b.sums.usd - a.sums.usd || tokensIn(b.sums) - tokensIn(a.sums));
}

export function describeCost({ usd, requests, unpricedRequests, estimatedRequests }: Sums): string {
  if (requests > 0 && unpricedRequests === requests) return "Unknown";
  return formatCost({ usd, estimated: estimatedRequests > 0 }, unpricedRequests > 0);
}
