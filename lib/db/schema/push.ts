import { boolean, pgTable, primaryKey, text, timestamp, uniqueIndex, uuid } from "drizzle-orm/pg-core";
import { sessions } from "./accounts.ts";
import { runs } from "./chats.ts";

const moment = (name: string) => timestamp(name, { withTimezone: true, precision: 3 });

/** A browser's subscription. */
export const pushDevices = pgTable(
  "push_devices",
  {
    id: text("id").primaryKey(),
    userId: text("user_id").notNull(),
    /** So that signing out ends it. Null while accounts are off. */
    sessionId: text("session_id").references(() => sessions.id, { onDelete: "cascade" }),
    name: text("name").notNull(),
    endpoint: text("endpoint").notNull(),
    p256dh: text("p256dh").notNull(),
    auth: text("auth").notNull(),
    showsText: boolean("shows_text").notNull().default(false),
    createdAt: moment("created_at").notNull().defaultNow(),
  },
  (device) => [uniqueIndex("push_devices_by_endpoint").on(device.userId, device.endpoint)],
);

/** What is pushed at `dueAt`, unless a page that shows the chat deletes it first. */
export const pendingPushes = pgTable(
  "pending_pushes",
  {
    runKey: uuid("run_key")
      .notNull()
      .references(() => runs.key, { onDelete: "cascade" }),
    /** The call that waits, or empty for the run's ending. */
    callId: text("call_id").notNull(),
    chatId: text("chat_id").notNull(),
    userId: text("user_id").notNull(),
    dueAt: moment("due_at").notNull(),
  },
  (push) => [primaryKey({ columns: [push.runKey, push.callId] })],
);
