import { sql } from "drizzle-orm";
import {
  bigserial,
  boolean,
  customType,
  index,
  integer,
  jsonb,
  pgTable,
  primaryKey,
  text,
  timestamp,
  uniqueIndex,
} from "drizzle-orm/pg-core";
import type { FileRef } from "../../protocol/files.ts";
import { chats } from "./chats.ts";
import { projects } from "./projects.ts";

const bytes = customType<{ data: Uint8Array; driverData: Uint8Array | string }>({
  dataType: () => "bytea",
  fromDriver: (value) => (typeof value === "string" ? Buffer.from(value.slice("\\x".length), "hex") : value),
});

export const files = pgTable(
  "files",
  {
    id: text("id").primaryKey(),
    userId: text("user_id").notNull(),
    /** A file of no chat and no project is an upload that has not been sent yet. */
    chatId: text("chat_id").references(() => chats.id, { onDelete: "cascade" }),
    projectId: text("project_id").references(() => projects.id, { onDelete: "cascade" }),
    name: text("name").notNull(),
    /** The log says on which branches it is. Otherwise it is on all of them, as the first release's files are. */
    followsBranch: boolean("follows_branch").notNull().default(false),
    /** The order in which files joined their chats. */
    version: bigserial("version", { mode: "number" }).notNull(),
    kind: text("kind").$type<FileRef["kind"]>().notNull(),
    mediaType: text("media_type").notNull(),
    size: integer("size").notNull(),
    /** How to read a text file's bytes. */
    encoding: text("encoding"),
    warning: text("warning"),
    pictures: jsonb("pictures").$type<FileRef["pictures"]>(),
    /** Only the first release stored a file's bytes here, and a PDF's text in `extracted`. See `filePieces`. */
    data: bytes("data"),
    extracted: text("extracted"),
    createdAt: timestamp("created_at", { withTimezone: true, precision: 3 }).notNull().defaultNow(),
  },
  (file) => [
    index("files_by_name").on(file.chatId, file.name, file.version),
    index("files_unsent").on(file.createdAt).where(sql`chat_id is null and project_id is null`),
    uniqueIndex("files_of_project").on(file.projectId, file.name).where(sql`project_id is not null`),
  ],
);

export const filePieces = pgTable(
  "file_pieces",
  {
    fileId: text("file_id")
      .notNull()
      .references(() => files.id, { onDelete: "cascade" }),
    /** The file as it came, so that a download is the same file, or what was made of it for the model. */
    part: text("part").$type<"original" | "text" | `picture-${number}`>().notNull(),
    /** In bytes from the start of the part. */
    start: integer("start").notNull(),
    data: bytes("data").notNull(),
  },
  (piece) => [primaryKey({ columns: [piece.fileId, piece.part, piece.start] })],
);
