import { index, pgTable, primaryKey, text, timestamp } from "drizzle-orm/pg-core";
import { chats } from "./chats.ts";

const moment = (name: string) => timestamp(name, { withTimezone: true, precision: 3 });

export const memories = pgTable(
  "memories",
  {
    userId: text("user_id").notNull(),
    id: text("id").notNull(),
    text: text("text").notNull(),
    createdAt: moment("created_at").notNull().defaultNow(),
    editedAt: moment("edited_at"),
    /** The chat and the run that forgot it, or whose Undo did. It is then kept only so that this can be taken back. */
    forgottenIn: text("forgotten_in").references(() => chats.id, { onDelete: "cascade" }),
    forgottenBy: text("forgotten_by"),
  },
  (memory) => [
    primaryKey({ columns: [memory.userId, memory.id] }),
    index("memories_by_forgetting_chat").on(memory.forgottenIn),
  ],
);

export type ExposureCause = "page" | "search" | "mcp" | "command" | "file" | "chat" | "imported" | "copied";

/** Chats that hold someone else's words, where their log does not show it. */
export const exposedChats = pgTable("exposed_chats", {
  chatId: text("chat_id")
    .primaryKey()
    .references(() => chats.id, { onDelete: "cascade" }),
  cause: text("cause").$type<ExposureCause>().notNull(),
});
