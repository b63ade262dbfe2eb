import { boolean, index, json, pgTable, text, timestamp, uniqueIndex } from "drizzle-orm/pg-core";
import type { RunEvents } from "../../log/files.ts";
import { chats } from "./chats.ts";

export const shares = pgTable(
  "shares",
  {
    /** The secret part of the link's address. */
    id: text("id").primaryKey(),
    userId: text("user_id").notNull(),
    chatId: text("chat_id")
      .notNull()
      .references(() => chats.id, { onDelete: "cascade" }),
    public: boolean("public").notNull(),
    title: text("title").notNull(),
    /** The copy, oldest run first. Revoking empties it, and the row stays so that the link can say what became of it. */
    runs: json("runs").$type<RunEvents[]>(),
    /** The chat's files that the link opens. A stored file never changes, so they are not copied. */
    fileIds: json("file_ids").$type<string[]>().notNull(),
    /** Of all that a reader gets, so that sharing the same again gives the same link. Null once it is revoked. */
    digest: text("digest"),
    createdAt: timestamp("created_at", { withTimezone: true, precision: 3 }).notNull().defaultNow(),
  },
  (share) => [
    uniqueIndex("shares_by_content").on(share.chatId, share.digest),
    index("shares_by_person").on(share.userId),
  ],
);
