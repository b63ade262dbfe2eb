import { index, jsonb, pgTable, text, timestamp } from "drizzle-orm/pg-core";
import type { ProjectOptions } from "../../protocol/projects.ts";

const moment = (name: string) => timestamp(name, { withTimezone: true, precision: 3 });

export const projects = pgTable(
  "projects",
  {
    id: text("id").primaryKey(),
    userId: text("user_id").notNull(),
    name: text("name").notNull(),
    instructions: text("instructions"),
    /** What its chats begin with. */
    options: jsonb("options").$type<ProjectOptions>().notNull().default({}),
    /** Its id in the export that it came from, if any. Importing that again then makes no copy. */
    origin: text("origin"),
    /** A replica is indexing its files, and until then no other will. */
    indexingUntil: moment("indexing_until"),
    createdAt: moment("created_at").notNull().defaultNow(),
    updatedAt: moment("updated_at").notNull().defaultNow(),
  },
  (project) => [index("projects_by_user").on(project.userId)],
);
