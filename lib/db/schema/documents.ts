import { json, pgTable, text } from "drizzle-orm/pg-core";

export const documents = pgTable("documents", {
  key: text("key").primaryKey(),
  value: json("value").$type<object>().notNull(),
});
