// The indexer by itself, a round at a time.
import { sql } from "drizzle-orm";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Database } from "../../lib/db/database.ts";
import { newFile } from "../../lib/files/new-file.ts";
import { indexSome } from "../../lib/projects/index/index-some.ts";
import { LeaseLost, leaseProject } from "../../lib/projects/index/lease.ts";
import { BLOCK_PASSAGES } from "../../lib/projects/index/postings.ts";
import { addFile, listFiles, removeFile } from "../../lib/projects/project-files.ts";
import { createProject } from "../../lib/projects/projects.ts";
import { searchProject } from "../../lib/projects/search/search-project.ts";
import { pageLine } from "../../lib/util/pages.ts";
import { DATABASES, openTestDatabase } from "../support/database.ts";

const { signal } = new AbortController();

describe.each(DATABASES)("on the %s database", (kind) => {
  let database: Database;
  beforeAll(async () => {
    database = await openTestDatabase(kind);
  });
  afterAll(() => database.close());

  const letLeasesRunOut = () => database.orm.execute(sql`update projects set indexing_until = now() - interval '1 s'`);
  async function indexAll(using = database) {
    while (await indexSome(using, signal));
  }

  async function newProject() {
    const own = { userId: "ada", projectId: (await createProject(database.orm, "ada", { name: "Harbour" })).id };
    return {
      own,
      async add(name: string, pages: string[]) {
        const extracted = pages.map((page, at) => `${pageLine("Page", at + 1)}\n${page}`).join("\n\n");
        return addFile(database, own, { ...(await newFile(name, extracted)), kind: "pdf", extracted });
      },
      search: (query: string, limit = 10) => searchProject(database, own, query, limit),
      states: async () => (await listFiles(database.orm, own)).files.map(({ state }) => state),
    };
  }

  test("a crash at any write loses nothing and doubles nothing, in a file that spans two blocks", async () => {
    const project = await newProject();
    const count = BLOCK_PASSAGES + 10;
    await project.add(
      "log.pdf",
      Array.from({ length: count }, (_, at) => `the entry${(at + 1) % BLOCK_PASSAGES}`),
    );
    let crashes = 0;
    for (let isDone = false; !isDone; await letLeasesRunOut()) {
      let writesLeft = crashes + 1;
      const transaction = (work) =>
        writesLeft-- > 0 ? database.transaction(work) : Promise.reject(new Error("Crash"));
      await indexAll({ ...database, transaction }).then(
        () => (isDone = true),
        (error) => {
          expect(error.message).toBe("Crash");
          crashes++;
        },
      );
    }
    expect(crashes).toBeGreaterThan(4);
    const { passages, catchingUp } = await project.search("the entry7");
    expect([passages.map(({ page }) => page), catchingUp]).toEqual([[7, BLOCK_PASSAGES + 7], false]);
    expect((await project.search("the", 3)).passages.map(({ page }) => page)).toEqual([1, 2, 3]);
    const stored = sql`select from project_passages where project_id = ${project.own.projectId}`;
    expect(await database.orm.execute(stored)).toHaveLength(count);
  });

  test("one replica at a time has a project, and one that was taken over writes no more", async () => {
    await (await newProject()).add("a.pdf", ["Lanterns"]);
    const leases = (await Promise.all([1, 2, 3].map(() => leaseProject(database, signal)))).filter(Boolean);
    expect(leases).toHaveLength(1);
    await letLeasesRunOut();
    await indexAll();
    await expect(leases[0]!.write(async () => {})).rejects.toThrow(LeaseLost);
  });

  test("a removed file is out of the results at once, and then out of the index", async () => {
    const project = await newProject();
    const gone = await project.add("a.pdf", Array(30).fill("Lantern lantern seal"));
    await project.add("b.pdf", ["One lantern among many other words"]);
    await indexAll();
    await removeFile(database, project.own, gone.id);
    expect(await project.search("lantern", 1)).toMatchObject({ passages: [{ file: "b.pdf" }], catchingUp: true });
    await indexAll();
    const terms = sql`select jsonb_object_keys(counts) term from project_terms where project_id = ${project.own.projectId}`;
    expect(JSON.stringify(await database.orm.execute(terms))).toMatch(/^(?!.*seal).*lantern/);
  });

  test("a file is searchable when a search finds it, and stays so while others join", async () => {
    const project = await newProject();
    await project.add("a.pdf", ["Lanterns"]);
    await indexAll();
    await project.add("b.pdf", ["Seals"]);
    await indexSome(database, signal);
    expect([await project.states(), (await project.search("seal")).passages]).toEqual([["searchable", "indexing"], []]);
    await indexAll();
    expect(await project.states()).toEqual(["searchable", "searchable"]);
  });

  test("rare words, repeats and short passages rank first", async () => {
    const project = await newProject();
    await project.add("a.pdf", ["boat sea sky fog ice", "boat sea sky", "boat boat sky", "ketch sea sky", "sea"]);
    await indexAll();
    expect((await project.search("boats or ketches")).passages.map(({ page }) => page)).toEqual([4, 3, 2, 1]);
  });
});
