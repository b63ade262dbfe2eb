import {
  boolean,
  date,
  index,
  integer,
  numeric,
  pgTable,
  primaryKey,
  text,
  timestamp,
  uuid,
} from "drizzle-orm/pg-core";

const amount = (name: string) => numeric(name, { mode: "number" });

// Not `user_id`, by which a removed person's rows are deleted: what they spent is still on the provider's bill.
const account = () => ({
  payerId: text("payer_id").notNull(),
  day: date("day").notNull(),
  provider: text("provider").notNull(),
  model: text("model").notNull(),
});

const tokens = () => ({
  inputTokens: amount("input_tokens").notNull(),
  cachedInputTokens: amount("cached_input_tokens").notNull(),
  outputTokens: amount("output_tokens").notNull(),
  reasoningTokens: amount("reasoning_tokens").notNull(),
});

/** A row for each request to a model. It holds no text of any message, and outlives its chat. */
export const ledger = pgTable(
  "ledger",
  {
    id: uuid("id").primaryKey(),
    ...account(),
    chatId: text("chat_id"),
    purpose: text("purpose").notNull(),
    sentAt: timestamp("sent_at", { withTimezone: true, precision: 3 }).notNull().defaultNow(),
    ...tokens(),
    /** Null: no price is known. */
    usd: amount("usd"),
    estimated: boolean("estimated").notNull(),
    /** The provider turned it down, so it counts for nothing. */
    refused: boolean("refused").notNull(),
    /** How often the row has been written. */
    revision: integer("revision").notNull(),
  },
  (row) => [index("ledger_by_chat").on(row.chatId)],
);

/** The sums of `ledger`, which the same statement writes. Budgets and reports read only these. */
export const ledgerDays = pgTable(
  "ledger_days",
  {
    ...account(),
    requests: integer("requests").notNull(),
    unpricedRequests: integer("unpriced_requests").notNull(),
    estimatedRequests: integer("estimated_requests").notNull(),
    ...tokens(),
    usd: amount("usd").notNull(),
  },
  (row) => [
    primaryKey({ columns: [row.payerId, row.day, row.provider, row.model] }),
    index("ledger_days_by_day").on(row.day),
  ],
);

/** The administrator's, in dollars for a million tokens. */
export const prices = pgTable(
  "prices",
  {
    /** Empty: any provider. */
    provider: text("provider").notNull(),
    model: text("model").notNull(),
    input: amount("input").notNull(),
    output: amount("output").notNull(),
    cachedInput: amount("cached_input"),
    cacheWrite: amount("cache_write"),
  },
  (price) => [primaryKey({ columns: [price.provider, price.model] })],
);
