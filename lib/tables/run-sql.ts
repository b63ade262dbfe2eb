import { z } from "zod";
import { isRefusal } from "../protocol/errors.ts";
import type { ChatFiles, FileRef } from "../protocol/files.ts";
import { isTableName, type QueryResult } from "../protocol/tables.ts";
import { defineTool } from "../tools/define-tool.ts";
import type { RunnableTool } from "../tools/tool.ts";
import { sqlName } from "./describe.ts";
import { LIMITS, type TableUse } from "./engine/jobs.ts";
import { runJob, type TableFile } from "./engines.ts";

const ROOM = { rows: 100, characters: 12_000, cellCharacters: 1000 };
const ROOM_WHEN_SAVED = { ...ROOM, rows: 20 };

/** Comments are matched only so that a quotation mark in one opens nothing. */
const QUOTED = /--.*|\/\*[\s\S]*?\*\/|"(?:[^"]|"")*"|'(?:[^']|'')*'/g;

const folded = (name: string): string => name.normalize().toLowerCase();

/** The tables among all that a query has in quotes. DuckDB cannot list them for every kind of statement. */
function usesIn(query: string, files: FileRef[]): { uses: TableUse[]; used: FileRef[] } {
  const used: FileRef[] = [];
  const uses = new Map<string, TableUse>();
  for (const [token] of query.matchAll(QUOTED)) {
    const quote = token.charAt(0);
    if (quote !== '"' && quote !== "'") continue;
    const table = token.slice(1, -1).replaceAll(quote + quote, quote);
    const named = (name: string): FileRef | undefined =>
      files.find((file) => file.name === name) ?? files.find((file) => folded(file.name) === folded(name));
    const [, book = "", sheet] = /^(.*)\/([^/]+)$/s.exec(table) ?? [];
    const whole = named(table);
    const file = whole ?? named(book);
    if (!file) continue;
    if (!used.includes(file)) used.push(file);
    const use = { table, source: used.indexOf(file), sheet: whole ? undefined : sheet };
    const twin = uses.get(table.toLowerCase());
    if (twin && twin.source !== use.source) {
      throw new Error(
        `SQL cannot tell ${sqlName(table)} from ${sqlName(twin.table)}. Save one under another name first.`,
      );
    }
    uses.set(table.toLowerCase(), use);
  }
  return { uses: [...uses.values()], used };
}

/** It is opened even if an engine has it already, so that the chat is known to have read it. No bytes move for that. */
async function tableFile(files: ChatFiles, { id, name }: FileRef): Promise<TableFile> {
  const pieces = await files.bytes(name);
  if (!pieces) throw new Error(`“${name}” is no longer in this chat.`);
  return { id, name, content: async () => pieces };
}

export function runSql(seconds = LIMITS.seconds): RunnableTool {
  return defineTool({
    name: "run_sql",
    description:
      "Query this chat's tables with DuckDB SQL, for any total, count, join or clean-up. Each CSV, TSV, JSON, JSONL, " +
      'Parquet file and workbook is a table of its own name, in double quotes: from "sales.csv". That is a ' +
      'workbook\'s first sheet; another is "book.xlsx/Q2". Titles and blank rows are skipped, and local numbers and ' +
      "dates are already typed. Heed the result's notes on how a file was read, and pass doubts on to the user. " +
      `DESCRIBE and SUMMARIZE work. Returns the first ${ROOM.rows} rows, which the user sees as a table, and ` +
      `rowCount. No other files, no network, and nothing is kept between calls. Limit: ${seconds} s.`,
    input: z.object({
      query: z.string().min(1),
      save_as: z
        .string()
        .max(200)
        .regex(/^$|.\.([cC][sS][vV]|[xX][lL][sS][xX])$/, "It must end in .csv or .xlsx.")
        .optional()
        .describe(
          "A name ending in .csv or .xlsx. Saves all rows as a file of this chat, to download, chart or query.",
        ),
    }),
    contained: true,
    async execute({ query, save_as: saveAs }, { files, userId, signal }): Promise<QueryResult> {
      const tables = (await files.list()).filter(({ name }) => isTableName(name));
      const { uses, used } = usesIn(query, tables);
      const input = { query, uses, saveAs, room: saveAs ? ROOM_WHEN_SAVED : ROOM };
      const sources = await Promise.all(used.map((file) => tableFile(files, file)));
      const claim = { userId, signal, priority: "tool" } as const;
      const { saved, ...result } = await runJob("query", sources, input, claim, seconds).catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
        const names = tables.slice(0, 100).map(({ name }) => sqlName(name));
        throw new Error(`${error.message}\nThis chat's tables: ${names.join(", ") || "none"}.`);
      });
      const warnings = used.flatMap(({ name, kind, warning }) =>
        kind === "text" && warning ? `${name}: ${warning}` : [],
      );
      result.notes.unshift(...warnings);
      if (saveAs && saved) return { ...result, saved: (await files.write(saveAs, saved)).name };
      const rowsLeftOut = result.rowCount - result.rows.length;
      return rowsLeftOut > 0 ? { ...result, rowsLeftOut } : result;
    },
  });
}
