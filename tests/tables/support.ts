import { utils, write } from "@e965/xlsx";
import { runSql } from "../../lib/tables/run-sql.ts";
import { memoryFiles, outputOf } from "../tools/support.ts";

/** A chat with these files, and `run_sql` in it. */
export async function chatWith(contents = {}) {
  const files = memoryFiles();
  for (const [name, content] of Object.entries(contents)) await files.write(name, content);
  const sql = (query, more = {}) => outputOf(runSql(), { query, ...more }, { files });
  return { files, sql, rows: async (query) => (await sql(query)).rows };
}

export function workbook(sheets, bookType = "xlsx") {
  const book = utils.book_new();
  for (const [name, rows] of Object.entries(sheets)) utils.book_append_sheet(book, utils.aoa_to_sheet(rows), name);
  return write(book, { type: "buffer", bookType });
}
