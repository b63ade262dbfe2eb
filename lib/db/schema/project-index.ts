// The index of projects' files. All of it follows from the files; lib/projects/index explains how.
import { sql } from "drizzle-orm";
import { boolean, foreignKey, index, integer, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { files } from "./files.ts";
import { projects } from "./projects.ts";

const project = () =>
  text("project_id")
    .notNull()
    .references(() => projects.id, { onDelete: "cascade" });

/** How far each file has been cut into passages. */
export const projectCuts = pgTable(
  "project_cuts",
  {
    fileId: text("file_id")
      .primaryKey()
      .references(() => files.id, { onDelete: "cascade" }),
    projectId: project(),
    /** The number of its first passage. The others follow it. */
    first: integer("first"),
    count: integer("count"),
    done: boolean("done").notNull().default(false),
    /** Why it has no passages. */
    reason: text("reason"),
  },
  (cut) => [
    index("project_cuts_by_project").on(cut.projectId, cut.first),
    index("project_cuts_waiting").on(cut.projectId).where(sql`not done`),
  ],
);

export const projectPassages = pgTable(
  "project_passages",
  {
    projectId: text("project_id").notNull(),
    number: integer("number").notNull(),
    fileId: text("file_id")
      .notNull()
      .references(() => files.id, { onDelete: "cascade" }),
    page: integer("page"),
    text: text("text").notNull(),
  },
  (passage) => [
    primaryKey({ columns: [passage.projectId, passage.number] }),
    index("project_passages_by_file").on(passage.fileId),
  ],
);

/** A fixed range of passages' numbers, which is indexed as a whole. */
export const projectBlocks = pgTable(
  "project_blocks",
  {
    projectId: project(),
    number: integer("number").notNull(),
    /** How many of its passages' numbers have been given out. None is given twice. */
    used: integer("used").notNull().default(0),
    /** How many had been when it was last built. */
    usedWhenBuilt: integer("used_when_built").notNull().default(0),
    /** Counts the changes to its passages. The block is up to date when `built` is the same. */
    version: integer("version").notNull().default(0),
    built: integer("built").notNull().default(0),
    passages: integer("passages").notNull().default(0),
    words: integer("words").notNull().default(0),
  },
  (block) => [
    primaryKey({ columns: [block.projectId, block.number] }),
    index("project_blocks_stale").on(block.projectId).where(sql`built < version`),
  ],
);

/** The terms of a block that have one hash. A row for each term would take ten times as long to write. */
export const projectTerms = pgTable(
  "project_terms",
  {
    projectId: text("project_id").notNull(),
    bucket: integer("bucket").notNull(),
    block: integer("block").notNull(),
    /** In how many passages each term is. Apart from `postings`, so that those of a common word need not be read. */
    counts: jsonb("counts").$type<Record<string, number>>().notNull(),
    postings: jsonb("postings").$type<Record<string, string>>().notNull(),
  },
  (row) => [
    primaryKey({ columns: [row.projectId, row.bucket, row.block] }),
    foreignKey({
      name: "project_terms_block_fk",
      columns: [row.projectId, row.block],
      foreignColumns: [projectBlocks.projectId, projectBlocks.number],
    }).onDelete("cascade"),
  ],
);
