import {
  type DuckDBConnection,
  type DuckDBMaterializedResult,
  quotedIdentifier,
  quotedString,
  StatementType,
} from "@duckdb/node-api";
import { messageOf } from "../../protocol/errors.ts";
import { withDatabase } from "./database.ts";
import { type Jobs, LIMITS, type Source } from "./jobs.ts";
import { pickTable, sheetsOf, tablesOf } from "./load-tables.ts";
import { columnsOf, firstRows } from "./result-rows.ts";
import { saveResult } from "./save-result.ts";

const { SELECT, CREATE, INSERT, UPDATE, DELETE, ALTER, DROP, MULTI } = StatementType;
/** What stays inside the query's own database. */
const ALLOWED = [SELECT, CREATE, INSERT, UPDATE, DELETE, ALTER, DROP];

/** The result of the last statement that selects. */
async function runStatements(connection: DuckDBConnection, query: string): Promise<DuckDBMaterializedResult> {
  const statements = await connection.extractStatements(query);
  let selected: DuckDBMaterializedResult | undefined;
  for (let at = 0; at < statements.count; at++) {
    const statement = await statements.prepare(at);
    const type = statement.statementType;
    // Whatever holds a PIVOT is of this type, even a COPY.
    const isPivot = type === MULTI && !/\bcopy\b/i.test(query);
    if (!isPivot && !ALLOWED.includes(type)) {
      throw new Error(
        `${type === MULTI ? "COPY" : StatementType[type]} is not available. Use SELECT, and save_as to write a file.`,
      );
    }
    const result = await statement.run();
    if (type === SELECT || isPivot) selected = result;
  }
  if (!selected) throw new Error("The query selects nothing, and nothing is kept between calls. End it with a SELECT.");
  return selected;
}

function explained(error: unknown): string {
  const message = messageOf(error).slice(0, 2000).toWellFormed();
  if (message.startsWith("Out of Memory")) {
    return `The query needed more than ${LIMITS.queryMegabytes} MB of memory, or ${LIMITS.diskMegabytes} MB of disk.`;
  }
  return message.startsWith("Permission Error")
    ? `${message}\nOnly this chat's files can be read, by name and with no function around it: from "sales.csv".`
    : message;
}

export async function runQuery(
  sources: Source[],
  { query, uses, room, saveAs }: Jobs["query"]["input"],
): Promise<Jobs["query"]["output"]> {
  const views = new Map<string, string>();
  const notes: string[] = [];
  for (const { table, source, sheet } of uses) {
    const file = sources[source] as Source;
    const tables = await tablesOf(file);
    const picked = pickTable(file.name, tables, sheet);
    if (!picked.path) throw new Error(`“${table}” is empty.`);
    views.set(table, picked.path);
    const others = sheetsOf(tables).filter((other) => other !== picked.sheet);
    const which = `This is the sheet “${picked.sheet}”. The others are: ${others.slice(0, 30).join(", ")}.`;
    const own = sheet === undefined && others.length > 0 ? [which, ...picked.notes] : picked.notes;
    notes.push(...own.map((note) => `${table}: ${note}`));
  }

  return withDatabase([...views.values()], async (connection) => {
    for (const [table, path] of views) {
      await connection.run(`create view ${quotedIdentifier(table)} as from read_parquet(${quotedString(path)})`);
    }
    const result = await runStatements(connection, query).catch(async (error: unknown) => {
      const lines = [explained(error)];
      for (const [table, path] of views) {
        const shape = await connection
          .run(`from read_parquet(${quotedString(path)}) limit 0`)
          .then(columnsOf, () => []);
        const columns = shape.map(({ name, type }) => `${quotedIdentifier(name)} ${type}`).join(", ");
        lines.push(`Columns of ${quotedIdentifier(table)}: ${columns.slice(0, 4000).toWellFormed()}`);
      }
      throw new Error([...lines, ...notes].join("\n"));
    });
    const first = firstRows(result, room);
    return { ...first, notes: [...notes, ...first.notes], saved: saveAs ? saveResult(result, saveAs) : undefined };
  });
}
