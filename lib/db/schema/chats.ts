import { sql } from "drizzle-orm";
import {
  boolean,
  index,
  integer,
  json,
  jsonb,
  pgTable,
  primaryKey,
  text,
  timestamp,
  uniqueIndex,
  uuid,
} from "drizzle-orm/pg-core";
import type { RunEvent } from "../../log/events.ts";
import type { StoredOptions } from "../../protocol/chat-options.ts";
import type { RunStatus } from "../../protocol/receipt.ts";
import { projects } from "./projects.ts";

const moment = (name: string) => timestamp(name, { withTimezone: true, precision: 3 });

export const chats = pgTable(
  "chats",
  {
    id: text("id").primaryKey(),
    userId: text("user_id").notNull(),
    title: text("title").notNull(),
    /** False while the title is only the start of the first message, which the model may improve on. */
    titled: boolean("titled").notNull().default(false),
    pinned: boolean("pinned").notNull().default(false),
    archived: boolean("archived").notNull().default(false),
    projectId: text("project_id").references(() => projects.id, { onDelete: "set null" }),
    options: jsonb("options").$type<StoredOptions>().notNull().default({}),
    /** The last run of the selected branch: always a leaf. */
    headKey: uuid("head_key"),
    /** Counts a person's edits and undos. A run starts only on the count that it was prepared with. */
    fileEdits: integer("file_edits").notNull().default(0),
    createdAt: moment("created_at").notNull().defaultNow(),
    updatedAt: moment("updated_at").notNull().defaultNow(),
  },
  (chat) => [
    index("chats_by_recency").on(chat.userId, chat.pinned, chat.updatedAt, chat.id),
    index("chats_by_project")
      .on(chat.projectId, chat.pinned, chat.updatedAt, chat.id)
      .where(sql`project_id is not null`),
  ],
);

/** Lets a link to a deleted chat say so, and keeps a message that was on its way from making the chat again. */
export const deletedChats = pgTable(
  "deleted_chats",
  {
    id: text("id").notNull(),
    userId: text("user_id").notNull(),
    deletedAt: moment("deleted_at").notNull().defaultNow(),
  },
  (chat) => [primaryKey({ columns: [chat.id, chat.userId] })],
);

/** A Stop that came before its run was stored. Whichever replica stores that run finds it here. */
export const earlyStops = pgTable(
  "early_stops",
  {
    chatId: text("chat_id").notNull(),
    runId: text("run_id").notNull(),
    userId: text("user_id").notNull(),
    createdAt: moment("created_at").notNull().defaultNow(),
  },
  (stop) => [primaryKey({ columns: [stop.chatId, stop.runId, stop.userId] })],
);

export const runs = pgTable(
  "runs",
  {
    /** Ours and unique, where `id` may be a client's and is unique only in its chat. */
    key: uuid("key").primaryKey(),
    chatId: text("chat_id")
      .notNull()
      .references(() => chats.id, { onDelete: "cascade" }),
    id: text("id").notNull(),
    parentKey: uuid("parent_key"),
    /** A compaction is owned and stopped like a turn, but stands outside the tree. */
    kind: text("kind").$type<"turn" | "compaction">().notNull().default("turn"),
    /** Follows from the events, and is written with them. */
    status: text("status").$type<RunStatus>().notNull(),
    /** How many events the run has. An append names the number that it expects, or is refused. */
    length: integer("length").notNull(),
    /** The numbers of its events that concern files, so that listing files reads no others. */
    fileEvents: integer("file_events").array().notNull().default([]),
    /** The id of the lease whose attempt may write deltas, until `leaseUntil`. */
    owner: uuid("owner"),
    leaseUntil: moment("lease_until"),
    /** Which of its person's limited number of runs it is, while it has an owner: `<number> <user id>`. */
    slot: text("slot"),
    /** When it last stopped being the end of the selected branch, other than by getting a child. */
    leftAt: moment("left_at"),
    /** Whether search has seen all of the events. */
    indexed: boolean("indexed").notNull().default(false),
    createdAt: moment("created_at").notNull().defaultNow(),
  },
  (run) => [
    uniqueIndex("runs_by_id").on(run.chatId, run.id),
    uniqueIndex("runs_one_active").on(run.chatId).where(sql`status in ('running', 'blocked')`),
    // Unique and whole, so that Postgres makes a change of owner wait for deltas that are being written.
    uniqueIndex("runs_by_owner").on(run.owner),
    uniqueIndex("runs_by_slot").on(run.slot).where(sql`owner is not null`),
    index("runs_to_index").on(run.chatId).where(sql`not indexed`),
  ],
);

export const events = pgTable(
  "events",
  {
    runKey: uuid("run_key")
      .notNull()
      .references(() => runs.key, { onDelete: "cascade" }),
    seq: integer("seq").notNull(),
    /** `json` is the one type that keeps NUL and lone surrogates. Its operators fail on them: read it whole. */
    data: json("data").$type<RunEvent>().notNull(),
  },
  (event) => [primaryKey({ columns: [event.runKey, event.seq] })],
);

/** A row for each token or so. It has no foreign key, which would cost more than the row does. */
export const deltas = pgTable(
  "deltas",
  {
    runKey: uuid("run_key").notNull(),
    /** The part or call that it belongs to. */
    draft: text("draft").notNull(),
    kind: text("kind").notNull(),
    start: integer("start").notNull(),
    /** A JSON string, for the same reason as `events.data`. */
    text: text("text").notNull(),
  },
  (delta) => [index("deltas_by_run").on(delta.runKey)],
);
