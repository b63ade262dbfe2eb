// What requests used and cost.
import type { Charge, Usage } from "../protocol/receipt.ts";
import type { Price } from "../protocol/spending.ts";
import { addUsd, nanosOf, usdOf } from "../util/money.ts";
import type { Run } from "./run.ts";
import { allRuns } from "./sub-agents.ts";

const MILLION = 1_000_000n;
const PARTS = ["cachedInputTokens", "cacheWriteTokens", "reasoningTokens"] as const;

export function priced(usage: Usage, price: Price | undefined): Charge {
  if (!price) return { usage };
  const { inputTokens, outputTokens, cachedInputTokens = 0, cacheWriteTokens = 0, estimated } = usage;
  const at = (usd: number, tokens: number): bigint => BigInt(nanosOf(usd)) * BigInt(Math.ceil(tokens));
  const perMillion =
    at(price.input, inputTokens - cachedInputTokens - cacheWriteTokens) +
    at(price.cachedInput ?? price.input, cachedInputTokens) +
    at(price.cacheWrite ?? price.input, cacheWriteTokens) +
    at(price.output, outputTokens);
  return { usage, cost: { usd: usdOf(Number((perMillion + MILLION / 2n) / MILLION)), estimated } };
}

/** Of the steps that have ended, those of sub-agents included. If only some had a price, the cost is an estimate. */
export function chargeOf(run: Run): Charge {
  const steps = allRuns(run).flatMap(({ steps }) => steps.flatMap(({ end }) => end ?? []));
  const usage: Usage = { inputTokens: 0, outputTokens: 0, estimated: false };
  for (const { usage: used } of steps) {
    usage.inputTokens += used.inputTokens;
    usage.outputTokens += used.outputTokens;
    usage.estimated ||= used.estimated;
    for (const part of PARTS) if (used[part]) usage[part] = (usage[part] ?? 0) + used[part];
  }
  const costs = steps.flatMap(({ cost }) => cost?.usd ?? []);
  if (costs.length === 0) return { usage };
  const estimated = steps.some(({ cost, usage }) => cost?.estimated ?? usage.inputTokens + usage.outputTokens > 0);
  return { usage, cost: { usd: addUsd(costs), estimated } };
}
