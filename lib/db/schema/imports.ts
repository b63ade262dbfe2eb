import { pgTable, text, uniqueIndex } from "drizzle-orm/pg-core";
import { chats } from "./chats.ts";

/** Where an imported chat came from, so that importing it again makes no copy. */
export const imports = pgTable(
  "imports",
  {
    chatId: text("chat_id")
      .primaryKey()
      .references(() => chats.id, { onDelete: "cascade" }),
    userId: text("user_id").notNull(),
    /** The app and its id for the chat, such as `chatgpt:67a1…`. */
    origin: text("origin").notNull(),
  },
  (row) => [uniqueIndex("imports_by_origin").on(row.userId, row.origin)],
);
