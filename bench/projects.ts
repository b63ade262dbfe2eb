// How indexing and searching a project slow down as it grows, and how a search compares with SQLite's FTS5.
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "../lib/db/database.ts";
import { projectPassages } from "../lib/db/schema/project-index.ts";
import { newFile } from "../lib/files/new-file.ts";
import { indexSome } from "../lib/projects/index/index-some.ts";
import { addFile, type OwnProject } from "../lib/projects/project-files.ts";
import { createProject } from "../lib/projects/projects.ts";
import { searchProject } from "../lib/projects/search/search-project.ts";
import { LOCAL_USER } from "../lib/protocol/providers.ts";
import { pageLine } from "../lib/util/pages.ts";
import { medianOf } from "./client.ts";
import { wordOfRank, writer } from "./zipf.ts";

const PAGES_PER_FILE = 50;
const WORDS_PER_PAGE = 450;
const QUERIES = 41;

const ask = writer(2);
const repeated = (query: (number: number) => string): string[] => Array.from({ length: QUERIES }, (_, n) => query(n));
/** Questions are drawn as the text is, so each has common words in it. */
const KINDS = {
  question: repeated(() => ask(10)),
  rareWord: repeated((number) => wordOfRank(5000 + number)),
  commonestWord: repeated(() => wordOfRank(1)),
};

/** Prints the median milliseconds for each kind of query. The table is in memory. */
const FTS5 = `
import json, sqlite3, statistics, sys, time
given = json.load(sys.stdin)
db = sqlite3.connect(":memory:")
db.execute("create virtual table passages using fts5(text, tokenize = porter)")
db.executemany("insert into passages values (:text)", given["passages"])
db.execute("insert into passages(passages) values ('optimize')")
def ms(query):
    began = time.perf_counter()
    db.execute("select text from passages(?) order by rank limit 10", [" OR ".join(query.split())]).fetchall()
    return (time.perf_counter() - began) * 1000
print(json.dumps({kind + "Ms": statistics.median(map(ms, queries)) for kind, queries in given["kinds"].items()}))`;

/** Each file is stored as the text of a PDF is, so reading one is not measured. */
async function fill(database: Database, own: OwnProject, pages: number): Promise<void> {
  const write = writer();
  for (let number = 0; number < pages / PAGES_PER_FILE; number++) {
    const texts = Array.from(
      { length: PAGES_PER_FILE },
      (_, at) => `${pageLine("Page", at + 1)}\n${write(WORDS_PER_PAGE)}`,
    );
    const extracted = texts.join("\n\n");
    await addFile(database, own, { ...(await newFile(`${number}.pdf`, extracted)), kind: "pdf", extracted });
  }
}

/** Without the pauses that the app leaves between rounds. Meanwhile it times a query that has to wait for its turn. */
async function index(database: Database): Promise<{ indexingMs: number; longestWaitMs: number }> {
  let [isDone, longestWaitMs] = [false, 0];
  const probing = (async (): Promise<void> => {
    for (; !isDone; await sleep(10)) {
      const asked = performance.now();
      await database.isReachable();
      longestWaitMs = Math.max(longestWaitMs, performance.now() - asked);
    }
  })();
  const began = performance.now();
  while (await indexSome(database, new AbortController().signal));
  const indexingMs = performance.now() - began;
  isDone = true;
  await probing;
  return { indexingMs, longestWaitMs };
}

function searchMs(database: Database, own: OwnProject, queries: string[]): Promise<number> {
  const left = [...queries];
  return medianOf(queries.length, async () => {
    const began = performance.now();
    const { passages, catchingUp } = await searchProject(database, own, left.pop() ?? "", 10);
    if (catchingUp || passages.length === 0) throw new Error("A measured search found nothing, or only a part.");
    return performance.now() - began;
  });
}

type Figures = Record<string, number>;

/** In an empty database. The times of searches are medians, without HTTP. FTS5 needs `python3`. */
export async function measureProject(
  database: Database,
  pages: number,
): Promise<Record<"indexing" | "search" | "fts5", Figures>> {
  const own = { userId: LOCAL_USER, projectId: (await createProject(database.orm, LOCAL_USER, { name: "Bench" })).id };
  await fill(database, own, pages);
  const indexing = await index(database);
  // Either database does this by itself within a minute or so. Here it must not fall into a measurement.
  await database.orm.execute("vacuum analyze");
  const search: Figures = {};
  for (const queries of Object.values(KINDS)) await searchMs(database, own, queries); // Warms up the compiler.
  for (const [kind, queries] of Object.entries(KINDS)) search[`${kind}Ms`] = await searchMs(database, own, queries);
  const passages = await database.orm.select({ text: projectPassages.text }).from(projectPassages);
  const input = JSON.stringify({ passages, kinds: KINDS });
  return { indexing, search, fts5: JSON.parse(execFileSync("python3", ["-c", FTS5], { input, encoding: "utf8" })) };
}
