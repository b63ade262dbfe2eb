import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { DuckDBInstance } from "@duckdb/node-api";
import { CFB, read } from "@e965/xlsx";
import { zipSync } from "fflate";
import iconv from "iconv-lite";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { describeTables, outlineText } from "../../lib/tables/describe.ts";
import { endIdleEngines } from "../../lib/tables/engines.ts";
import { runSql } from "../../lib/tables/run-sql.ts";
import { readWorkbook } from "../../lib/tables/workbook.ts";
import { begin, outputOf, serve, temporaryFolder } from "../tools/support.ts";
import { chatWith, workbook } from "./support.ts";

afterAll(endIdleEngines);

const SALES = "day,region,amount\n2026-03-02,North,0.10\n2026-03-31,North,0.20\n2026-04-03,South,7.00\n";
const ENDLESS = "select sum(hash(i)) from range(1e15::bigint) as numbers(i)";

test("totals are exact, and only the files that a query names are read, once", async () => {
  const { sql, rows, files } = await chatWith({ "it's sales.csv": SALES, "sales.csv": "x" });
  const read: string[] = [];
  const open = files.bytes;
  vi.spyOn(files, "bytes").mockImplementation(async (name) =>
    (async function* () {
      read.push(name);
      yield* (await open(name))!;
    })(),
  );
  expect(
    await sql(
      `-- don't round\nselect month(day) as m, sum(amount) as total from "it's sales.csv" group by 1 order by 1`,
    ),
  ).toEqual({
    columns: [
      { name: "m", type: "BIGINT" },
      { name: "total", type: "DECIMAL(38,2)" },
    ],
    rows: [
      [3, 0.3],
      [4, 7],
    ],
    rowCount: 2,
    notes: [],
  });
  expect(await rows(`pivot (select region, amount from 'IT''S sales.csv') on region using sum(amount)`)).toEqual([
    [0.3, 7],
  ]);
  expect(read).toEqual(["it's sales.csv"]);
  await files.write("it's sales.csv", "a\n1\n");
  expect(await rows(`from "it's sales.csv"`)).toEqual([[1]]);
});

test("JSON, Parquet and old encodings are tables", async () => {
  const path = join(temporaryFolder(), "a.parquet");
  await (await (await DuckDBInstance.create()).connect()).run(`copy (select 5 as n) to '${path}'`);
  const { rows } = await chatWith({
    "a.parquet": readFileSync(path),
    "a.json": '\ufeff[{"id": 123456789012345678901, "on": "01-02-2024", "at": "2024-02-01"}]',
    "a.jsonl": '{"n": 1}\n{"n": 2}\n',
    "a.tsv": iconv.encode("Straße\tn\nKöln\t1\n", "utf-16le", { addBOM: true }),
  });
  expect(await rows('from "a.parquet"')).toEqual([[5]]);
  expect(await rows('select "on", year("at") from "a.json"')).toEqual([["01-02-2024", 2024]]);
  expect(await rows('select id from "a.json"')).toEqual([["123456789012345678901"]]);
  expect(await rows('select sum(n) from "a.jsonl"')).toEqual([[3]]);
  expect(await rows('select Straße from "a.tsv"')).toEqual([["Köln"]]);
});

test.each(["xlsx", "ods", "xls"])("each sheet of an .%s is a table", async (type) => {
  const day = { t: "n", v: 46083, z: "dd/mm/yyyy" };
  const sheets = {
    Q1: [["Till"], [], ["Day", "Sum"], [day, 1.234]],
    Q2: [["Id"], ["007"], [{ t: "n", v: 42, z: "000", w: "042" }]],
  };
  const { sql, rows } = await chatWith({ [`b.${type}`]: workbook(sheets, type) });
  const first = await sql(`from "b.${type}"`);
  expect(first.rows).toEqual([["2026-03-02", 1.234]]);
  expect(first.notes.join()).toMatch(/The others are: Q2.*“Till”\)\.$/);
  expect(await rows(`from "b.${type}/Q2"`)).toEqual([["007"], ["042"]]);
  await expect(sql(`from "b.${type}/Q3"`)).rejects.toThrow("It has: Q1, Q2.");
});

test("a workbook that cannot be read is refused with the cause", async () => {
  const whole = workbook({ A: [["a"], [1]] });
  await expect(readWorkbook("a.xlsx", whole.subarray(0, 900))).rejects.toThrow("damaged");
  await expect(readWorkbook("a.xlsx", Buffer.from("a,b"))).rejects.toThrow("damaged");
  const locked = CFB.utils.cfb_new();
  for (const part of ["EncryptionInfo", "EncryptedPackage"]) CFB.utils.cfb_add(locked, part, Buffer.alloc(64));
  await expect(readWorkbook("a.xlsx", CFB.write(locked, { type: "buffer" }))).rejects.toThrow("password");
  const huge = Buffer.from(zipSync({ "sheet.xml": new Uint8Array(1000) }));
  huge.writeUInt32LE(2 ** 30, huge.indexOf("PK\x01\x02") + 24);
  await expect(readWorkbook("a.xlsx", huge)).rejects.toThrow("unpacks to more than 200 MB");
  huge.writeUInt32LE(10, huge.indexOf("PK\x01\x02") + 24);
  await expect(readWorkbook("a.xlsx", huge)).rejects.toThrow("damaged");
});

test("an error lists the tables and their columns, and a long result says what is left out", async () => {
  const { sql } = await chatWith({ "sales.csv": SALES, "notes.md": "x" });
  await expect(sql('select total from "sales.csv"')).rejects.toThrow('"day" DATE, "region" VARCHAR, "amount" DECIMAL');
  await expect(sql("from sale")).rejects.toThrow(`This chat's tables: "sales.csv".`);
  const long = await sql("from range(5000)");
  expect([long.rows.length, long.rowCount, long.rowsLeftOut]).toEqual([100, 5000, 4900]);
  expect(JSON.stringify(await sql("select repeat('x', 100000) from range(100)")).length).toBeLessThan(15_000);
});

test("a query reaches no other file, no server, and nothing of an earlier query", async () => {
  const outside = join(temporaryFolder(), "outside.csv");
  writeFileSync(outside, "a\nsecret\n");
  let hits = 0;
  const { url } = await serve((_, response) => response.end(`a\n${++hits}\n`));
  const other = await chatWith({ "theirs.csv": "a\nsecret\n" });
  const [[view]] = await other.rows(
    `create table kept as from "theirs.csv"; select sql from duckdb_views() where not internal`,
  );
  const copy = /'(.*)'/.exec(view)[1];
  expect(existsSync(copy)).toBe(true);
  const { sql } = await chatWith({ "mine.csv": SALES });
  for (const query of [
    `from read_csv('${outside}')`,
    `from '${url}/a.csv'`,
    `from read_parquet('${copy}')`,
    "from glob('*')",
    'from "theirs.csv"',
    "from kept",
    `copy (select 1) to '${outside}'; select 1`,
    `copy (pivot (select 1 as a) on a) to '${outside}'`,
    "load httpfs; select 1",
    "set memory_limit = '9GB'; select 1",
  ]) {
    await expect(sql(query), query).rejects.toThrow(/Permission Error|does not exist|not available|locked/);
  }
  expect(hits).toBe(0);
});

test("Stop, the time limit and the memory limit each end only that query, and leave no folder", async () => {
  await endIdleEngines();
  const folder = temporaryFolder();
  for (const name of ["TMPDIR", "TEMP"]) vi.stubEnv(name, folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { sql, rows } = await chatWith();
  await rows("select 1");
  const call = begin(runSql(), { query: ENDLESS });
  await setImmediate();
  expect(readdirSync(folder)).toHaveLength(1);
  call.stop();
  await expect(call.result).rejects.toThrow("Stopped");
  await expect(outputOf(runSql(1), { query: ENDLESS })).rejects.toThrow("The query was ended after 1 s.");
  await expect.poll(() => readdirSync(folder)).toEqual([]);
  await expect(sql("select len(range(1000000000))")).rejects.toThrow("memory");
  expect(await rows("select 6 * 7")).toEqual([[42]]);
  await endIdleEngines();
});

const AWKWARD = `select '=1+1' as "@a", '007' as id, -5.50 as n, date '2026-03-02' as day, 12345678901234567890 as long, 'é, "x"' as t`;

test("text that is saved stays text, and reads back the same", async () => {
  const { sql, rows, files } = await chatWith();
  const { rows: original, saved } = await sql(AWKWARD, { save_as: "out.csv" });
  expect(saved).toBe("out.csv");
  expect(String(Buffer.from((await files.read("out.csv")).data))).toBe(
    `\ufeff'@a,id,n,day,long,t\n'=1+1,007,-5.50,2026-03-02,12345678901234567890,"é, ""x"""\n`,
  );
  await sql(AWKWARD, { save_as: "out.xlsx" });
  const [, cells] = read((await files.read("out.xlsx")).data, { dense: true }).Sheets.Sheet1["!data"];
  expect(cells.map(({ t, w, f }) => f ?? `${t} ${w}`)).toEqual([
    "s =1+1",
    "s 007",
    "n -5.50",
    "n 2026-03-02",
    "s 12345678901234567890",
    's é, "x"',
  ]);
  for (const name of ["out.csv", "out.xlsx"]) expect(await rows(`from "${name}"`)).toEqual(original);
  await expect(sql("from range(1048576)", { save_as: "big.xlsx" })).rejects.toThrow("at most 1,048,575 rows");
  expect(runSql().check({ query: "select 1", save_as: "out.pdf" })).toContain(".csv or .xlsx");
});

test("a table's outline is short, however long or wide it is", async () => {
  const claim = { userId: "u", priority: "upload", signal: new AbortController().signal };
  const outline = async (text) =>
    outlineText(await describeTables({ name: "a.csv", content: () => [Buffer.from(text)] }, claim));
  expect(await outline(`n\n${"5\n".repeat(3000)}`)).toBe(
    `Table "a.csv" in run_sql: 3000 rows, 1 columns.\nColumns: "n" BIGINT\nFirst rows:${"\n[5]".repeat(5)}`,
  );
  const row = (prefix) => Array.from({ length: 400 }, (_, at) => `${prefix}${at}`).join();
  const wide = await outline(`${row("column ")}\n${row("value ")}`);
  expect(wide).toMatch(/and \d+ more/);
  expect(wide.length).toBeLessThan(3600);
});
