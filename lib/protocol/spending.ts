// Prices, budgets and what has been spent. Amounts are US dollars, and days and months are UTC.
import { z } from "zod";
import { cleanText } from "../util/text.ts";
import { Id } from "./ids.ts";
import { Cost } from "./receipt-schemas.ts";

const text = z.string();
const count = z.number();
const dollars = z.number().min(0).max(1_000_000);
const ModelName = text
  .overwrite((name) => cleanText(name).trim())
  .min(1, "expected filled in")
  .max(500);

/** For a million tokens. Tokens of the cache that have no price of their own cost what other input does. */
export const Price = z.object({
  input: dollars,
  output: dollars,
  cachedInput: dollars.optional(),
  cacheWrite: dollars.optional(),
});
export type Price = z.infer<typeof Price>;

export const PriceKey = z.object({
  provider: Id.optional().describe("Absent: at every provider that has no price of its own for the model."),
  model: ModelName,
});
export type PriceKey = z.infer<typeof PriceKey>;

export const SetPrice = PriceKey.extend(Price.shape).describe("US dollars for a million tokens.");
export type SetPrice = z.infer<typeof SetPrice>;

export const PriceList = z.object({
  prices: z.array(SetPrice).describe("Those that an administrator has set."),
  models: z
    .array(
      z.object({
        provider: text,
        providerName: text,
        model: text,
        price: Price.optional().describe("Absent: unknown. Of a price in tiers, the first."),
        source: z.enum(["administrator", "table"]).optional(),
      }),
    )
    .describe("Each connected model, with the price that applies to it."),
});
export type PriceList = z.infer<typeof PriceList>;

const Budget = dollars.nullable();
const ModelNames = z.array(ModelName).max(1000).nullable();

/** `null` is no limit. What a member has not been given, they take from the defaults. */
export const Limits = z.object({
  monthlyBudget: Budget.optional().describe("US dollars. `null` lifts it."),
  models: ModelNames.optional().describe("Each is a model's name, or `<provider id>/<name>`. `null` allows all."),
});
export type Limits = z.infer<typeof Limits>;

const orDefault = z.literal("default");
export const LimitsChange = z.object({
  monthlyBudget: z
    .union([Budget, orDefault], 'expected dollars from 0 to 1,000,000, null or "default"')
    .optional()
    .describe("US dollars. `null` lifts it, and `default` goes back to that of all members."),
  models: z
    .union([ModelNames, orDefault], 'expected a list of names of models, null or "default"')
    .optional()
    .describe("Each is a model's name, or `<provider id>/<name>`. `null` and `default` are as for the budget."),
});
export type LimitsChange = z.infer<typeof LimitsChange>;

export const OwnBudget = z.object({
  monthlyBudget: Budget,
  models: ModelNames,
  spent: z.number().describe("This month, with the answers that are running."),
  renewsAt: z.number().describe("When the next month begins, in milliseconds since 1970."),
});
export type OwnBudget = z.infer<typeof OwnBudget>;

const Day = z.iso.date("expected a day, such as 2026-01-31").refine((day) => day >= "1970", "expected 1970 or later");

export const UsageQuery = z.object({
  from: Day.optional().describe("The default is the first day of the month of `to`."),
  to: Day.optional().describe("It is included. The default is the last day of this month."),
  everyone: z.enum(["0", "1"]).optional().describe("For an administrator: everyone's requests, by person too."),
  format: z.enum(["json", "csv"]).optional(),
});
export type UsageQuery = z.infer<typeof UsageQuery>;

const Sums = z.object({
  requests: count,
  unpricedRequests: count.describe("Their tokens are counted, but nobody knows what they cost."),
  estimatedRequests: count.describe("Their provider gave no count, as when they were stopped or still run."),
  inputTokens: count,
  cachedInputTokens: count,
  outputTokens: count,
  reasoningTokens: count,
  usd: z.number(),
});
export type Sums = z.infer<typeof Sums>;

const UsageRow = Sums.extend({
  day: text,
  provider: text,
  model: text,
  usd: z.number().nullable().describe("`null` if none of its requests had a price."),
  userId: text.optional(),
  name: text.optional().describe("Absent, as `email` is, if the person has no account, or no longer has."),
  email: text.optional(),
});
export type UsageRow = z.infer<typeof UsageRow>;

export const UsageReport = z.object({ from: text, to: text, total: Sums, rows: z.array(UsageRow) });
export type UsageReport = z.infer<typeof UsageReport>;

export const ChatCost = z.object({
  cost: Cost.optional().describe("Of all its branches, titles and summaries. Absent if no request had a price."),
  unpricedRequests: count,
});
export type ChatCost = z.infer<typeof ChatCost>;
