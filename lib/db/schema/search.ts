// Both tables follow from the log and the chats. To rebuild them, set `runs.indexed` to false.
import { sql } from "drizzle-orm";
import { bigint, bigserial, customType, index, pgTable, text, timestamp, uuid } from "drizzle-orm/pg-core";
import { chats, runs } from "./chats.ts";

/** Filled with our own tokens: Postgres's parser finds no words in Chinese, and depends on the server's locale. */
const tokens = customType<{ data: string }>({ dataType: () => "tsvector" });

/** Each search reads the whole pending list, and the embedded database has no autovacuum to empty it. */
const SHORT_PENDING_LIST = { gin_pending_list_limit: 256 };

/** The text of one message, or a stretch of a very long one. */
export const passages = pgTable(
  "passages",
  {
    id: bigserial("id", { mode: "number" }).primaryKey(),
    runKey: uuid("run_key")
      .notNull()
      .references(() => runs.key, { onDelete: "cascade" }),
    userId: text("user_id").notNull(),
    role: text("role").$type<"user" | "assistant">().notNull(),
    /** When its run began, in milliseconds since 1970. */
    at: bigint("at", { mode: "number" }).notNull(),
    tokens: tokens("tokens").notNull(),
    text: text("text").notNull(),
  },
  (passage) => [
    index("passages_by_run").on(passage.runKey),
    index("passages_by_recency").on(passage.userId, passage.at, passage.id),
    index("passages_by_token").using("gin", passage.tokens).with(SHORT_PENDING_LIST),
  ],
);

export const titles = pgTable(
  "titles",
  {
    id: text("chat_id")
      .primaryKey()
      .references(() => chats.id, { onDelete: "cascade" }),
    userId: text("user_id").notNull(),
    /** When the chat was last used, in milliseconds since 1970. */
    at: bigint("at", { mode: "number" }).notNull(),
    tokens: tokens("tokens").notNull(),
    text: text("text").notNull(),
    /** The model writes a title some time after a run's last event. Until then the chat is looked at again. */
    watchUntil: timestamp("watch_until", { withTimezone: true, precision: 3 }),
  },
  (title) => [
    index("titles_by_recency").on(title.userId, title.at, title.id),
    index("titles_by_token").using("gin", title.tokens).with(SHORT_PENDING_LIST),
    index("titles_watched").on(title.watchUntil).where(sql`watch_until is not null`),
  ],
);
