import { expect, test } from "vitest";
import { standingOf } from "../../lib/client/spending/budget.ts";
import { formatUsd } from "../../lib/client/spending/money.ts";
import { daysOf, shiftMonth } from "../../lib/client/spending/months.ts";
import { pricedModels } from "../../lib/client/spending/priced-models.ts";
import { describeCost, groupBy } from "../../lib/client/spending/sums.ts";
import type { UsageRow } from "../../lib/protocol/spending.ts";

test.each([
  [0, "$0.00"],
  [0.000000012, "$0.000000012"],
  [0.00004249, "$0.000042"],
  [0.0099999, "$0.01"],
  [0.034, "$0.034"],
  [0.1, "$0.10"],
  [1234.567, "$1,234.57"],
])("%d dollars read as %s", (usd, words) => expect(formatUsd(usd)).toBe(words));

const row = (model: string, usd: number | null, more: Partial<UsageRow> = {}): UsageRow => ({
  day: "2026-03-01",
  provider: "one",
  model,
  usd,
  requests: 1,
  unpricedRequests: usd === null ? 1 : 0,
  estimatedRequests: 0,
  inputTokens: 10,
  cachedInputTokens: 0,
  outputTokens: 5,
  reasoningTokens: 0,
  ...more,
});

test("sums are exact, and tell apart what is free, unknown, partly known and estimated", () => {
  const rows = [
    row("both", 3, { estimatedRequests: 1 }),
    row("both", null),
    row("free", 0),
    row("local", null, { inputTokens: 1 }),
    row("exact", 0.1),
    row("exact", 0.2),
    row("mixed", 2),
    row("mixed", null),
    row("stopped", 1, { estimatedRequests: 1 }),
  ];
  expect(groupBy(rows, ({ model }) => model).map(({ key, sums }) => [key, sums.usd, describeCost(sums)])).toEqual([
    ["both", 3, "about $3.00 or more"],
    ["mixed", 2, "at least $2.00"],
    ["stopped", 1, "about $1.00"],
    ["exact", 0.3, "$0.30"],
    ["free", 0, "$0.00"],
    ["local", 0, "Unknown"],
  ]);
});

test.each([
  [null, 99, "fine"],
  [5, 3.99, "fine"],
  [5, 4, "low"],
  [0.7, 0.56, "low"],
  [3, 2.4, "low"],
  [5, 5, "spent"],
  [0, 0, "spent"],
])("a budget of %s with %d spent is %s", (monthlyBudget, spent, standing) => {
  expect(standingOf({ monthlyBudget, spent, models: null, renewsAt: 0 })).toBe(standing);
});

test("months have their own lengths, and go on over the year's end", () => {
  expect(["2028-02", "2027-02", "2026-12"].map((month) => daysOf(month).at(-1))).toEqual([
    "2028-02-29",
    "2027-02-28",
    "2026-12-31",
  ]);
  expect(shiftMonth("2027-01", -1)).toBe("2026-12");
});

test("models without a price come first, and a price that was set is listed once, under its own key", () => {
  const price = { input: 1, output: 2 };
  const at = { provider: "one", providerName: "One" };
  const rows = pricedModels({
    prices: [{ model: "set", ...price }],
    models: [
      { ...at, model: "listed", price, source: "table" },
      { ...at, model: "set", price, source: "administrator" },
      { ...at, model: "local" },
    ],
  });
  expect(rows.map(({ key, isSet }) => [key, isSet])).toEqual([
    [{ provider: "one", model: "local" }, false],
    [{ model: "set" }, true],
    [{ provider: "one", model: "listed" }, false],
  ]);
});
