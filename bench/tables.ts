// Totals by month over a large CSV, through the whole app and in DuckDB alone.
import { deepStrictEqual } from "node:assert";
import { randomUUID } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import type { FileRef } from "../lib/protocol/files.ts";
import { estimateTokens } from "../lib/util/tokens.ts";
import { call, type Script, say } from "../tests/support/model-server.ts";
import { medianOf, percentile, post } from "./client.ts";
import type { Saywhen } from "./subjects.ts";

const LATER_QUERIES = 9;

type Totals = { ms: number; rows: unknown[][] };
type TableFigures = Record<"megabytes" | "tokensOfTable" | "firstQueryMs" | "laterQueryMs" | "duckDbAloneMs", number>;

const totalsOf = (table: string): string =>
  `select month(day)::int as month, round(sum(amount) * 100)::double as cents from ${table} group by 1 order by 1`;

export function salesCsv(rows: number): string {
  const days = Array.from({ length: 365 }, (_, day) => new Date(Date.UTC(2026, 0, day + 1)).toISOString().slice(0, 10));
  const line = (_: unknown, n: number): string =>
    `${days[n % 365]},${"NESW"[n % 4]},${(((n * 7919) % 99_991) / 100).toFixed(2)}\n`;
  return `day,region,amount\n${Array.from({ length: rows }, line).join("")}`;
}

async function inDuckDbAlone(csv: string): Promise<Totals> {
  const folder = await mkdtemp(join(tmpdir(), "saywhen-bench-"));
  const instance = await DuckDBInstance.create(":memory:", { threads: String(Math.min(4, availableParallelism())) });
  try {
    await writeFile(join(folder, "sales.csv"), csv);
    const connection = await instance.connect();
    const run = async (): Promise<unknown[][]> =>
      (await connection.runAndReadAll(totalsOf(`'${join(folder, "sales.csv")}'`))).getRows();
    const rows = await run();
    const ms = await medianOf(LATER_QUERIES, async () => {
      const start = performance.now();
      await run();
      return performance.now() - start;
    });
    return { ms, rows };
  } finally {
    instance.closeSync();
    await rm(folder, { recursive: true });
  }
}

/** Attaches the table to a new chat, whose model then queries it again and again. */
export async function askOfTable({ app, model, url }: Saywhen, csv: string | Buffer<ArrayBuffer>): Promise<Script> {
  const file: FileRef = await (
    await fetch(`${app.url}/api/files?name=sales.csv`, { method: "POST", body: csv })
  ).json();
  const query = call(["run_sql", { query: totalsOf('"sales.csv"') }]);
  const script = model.script(...Array(1 + LATER_QUERIES).fill(query), say("Done"));
  const parts = [
    { type: "text", text: script.tag },
    { type: "file", url: `/api/files/${file.id}`, filename: file.name, mediaType: file.mediaType },
  ];
  await post(url, { id: randomUUID(), messages: [{ id: randomUUID(), role: "user", parts }] }).ended;
  return script;
}

export async function measureTable(subject: Saywhen, rows: number): Promise<TableFigures> {
  const csv = salesCsv(rows);
  const alone = await inDuckDbAlone(csv);
  const script = await askOfTable(subject, csv);
  const times: number[] = [];
  for (let step = 0; step <= LATER_QUERIES; step++) {
    const [asked, answered] = [await script.arrived(step), await script.arrived(step + 1)];
    deepStrictEqual(JSON.parse(answered.texts("tool").at(-1) ?? "").rows, alone.rows);
    times.push(answered.arrivedAt - asked.arrivedAt);
  }
  const [firstQueryMs = Number.NaN, ...later] = times;
  return {
    megabytes: csv.length / 2 ** 20,
    tokensOfTable: estimateTokens((await script.arrived(0)).texts("user").join("")),
    firstQueryMs,
    laterQueryMs: percentile(later, 0.5),
    duckDbAloneMs: alone.ms,
  };
}
