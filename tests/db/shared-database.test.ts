// A database that another app uses too, and addresses that were written for another client.
import { rmSync } from "node:fs";
import { PassThrough, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { writeBackup } from "../../lib/db/backup.ts";
import { readBackup } from "../../lib/db/backup-format.ts";
import { restoreBackup } from "../../lib/db/backup-restore.ts";
import { documentsIn } from "../../lib/db/documents.ts";
import type { Driver } from "../../lib/db/driver.ts";
import { readMigrations } from "../../lib/db/migrate.ts";
import { type DatabaseSettings, openDatabase, openDriver } from "../../lib/db/open-database.ts";
import { requireVersion } from "../../lib/db/server-driver.ts";
import { behindPooler, forTest } from "../faults/support.ts";
import { newDataDir } from "../support/database.ts";
import { hasProgram } from "../support/other-programs.ts";
import { hasPostgres, type PostgresServer, startPostgres } from "../support/postgres.ts";

let server: PostgresServer;
beforeAll(async () => {
  if (hasPostgres) server = await startPostgres();
});
afterAll(() => server?.close());

const at = (databaseUrl: string) => ({ databaseUrl, dataDir: "", leaseSeconds: 15 });

async function withDriver<T>(settings: DatabaseSettings, work: (driver: Driver) => Promise<T>) {
  const driver = await openDriver(settings);
  return work(driver).finally(driver.close);
}
const run = (settings: DatabaseSettings, ...statements: string[]) =>
  withDriver(settings, async ({ query }) => {
    let rows: unknown[] = [];
    for (const statement of statements) rows = await query(statement, [], "arrays");
    return rows;
  });
const SCHEMAS_WITH_CHATS = "select schemaname::text from pg_tables where tablename = 'chats'";

const PLACES = {
  async embedded() {
    const dataDir = await newDataDir();
    onTestFinished(() => rmSync(dataDir, { recursive: true }));
    return { dataDir, leaseSeconds: 15 };
  },
  ...(hasPostgres && { server: async () => at(await server.newDatabase()) }),
  ...(hasPostgres &&
    hasProgram("pgbouncer") && { pooled: async () => at(await behindPooler(await server.newDatabase())) }),
};

test.each(Object.keys(PLACES))("%s: a schema keeps the tables apart from a host's, also in a backup", async (place) => {
  const host = await PLACES[place]();
  await run(host, "create table migrations (name text)", "create table users as select 'Ada' as name");
  await expect(openDatabase(host)).rejects.toThrow(/SAYWHEN_DATABASE_SCHEMA/);

  const ours = { ...host, databaseSchema: "Say-when" };
  const database = await openDatabase(ours);
  await documentsIn(database).set("note", { text: "kept" });
  expect(await Promise.all([1, 2, 3, 4].map(() => database.prepared("select id from users", [])))).toEqual([
    [],
    [],
    [],
    [],
  ]);
  await database.close();

  const output = new PassThrough();
  const [file] = await Promise.all([buffer(output), withDriver(ours, (driver) => writeBackup(driver, output))]);
  const backup = await readBackup(Readable.from([file]), readMigrations().length);
  const { leftOut } = await withDriver({ ...host, databaseSchema: "copy" }, (driver) => restoreBackup(driver, backup));
  expect(leftOut).toEqual([]);
  expect(await run(host, "select value ->> 'text', name from copy.documents, users")).toEqual([["kept", "Ada"]]);
});

describe.runIf(hasPostgres)("on a server", () => {
  test("a notification stays in its schema", async () => {
    const settings = at(await server.newDatabase());
    const open = (databaseSchema: string) => forTest(openDatabase({ ...settings, databaseSchema }));
    const [first, second] = [await open("first"), await open("second")];
    const heard = { first: new Set(), second: new Set() };
    first.listen("news", (payload) => heard.first.add(payload));
    second.listen("news", (payload) => heard.second.add(payload));
    await vi.waitFor(() => {
      first.notify("news", "one");
      second.notify("news", "two");
      expect([heard.first.has("one"), heard.second.has("two")]).toEqual([true, true]);
    }, 20_000);
    expect(heard).toEqual({ first: new Set(["", "one"]), second: new Set(["", "two"]) });
  });

  test.each([
    ["pgbouncer=true&connection_limit=1", "public"],
    ["schema=public&pool_timeout=0&sslmode=disable", "public"],
    ["schema=app", "app"],
    ["currentSchema=app,public&tcpKeepAlive=true", "app"],
    ["supa=base-pooler.x&uselibpqcompat=true&gssencmode=disable&keepalives=1", "public"],
  ])("an address with ?%s starts, in %s", async (parameters, schema) => {
    const url = await server.newDatabase();
    await forTest(openDatabase(at(`${url}?${parameters}`)));
    expect(await run(at(url), SCHEMAS_WITH_CHATS)).toEqual([[schema]]);
  });

  test("the server's own settings in an address apply, and what is ignored is named", async () => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const url = `${await server.newDatabase()}?statement_timeout=7s&options=-c%20work_mem%3D9MB&sslmod=require`;
    const settings = await run(at(url), "select current_setting('statement_timeout'), current_setting('work_mem')");
    expect([settings, warn.mock.calls]).toEqual([[["7s", "9MB"]], [[expect.stringContaining("ignores sslmod in")]]]);
  });

  test("a schema named after the role is used, unless the tables were made before it", async () => {
    const [fresh, used] = [at(await server.newDatabase()), at(await server.newDatabase())];
    await forTest(openDatabase(used));
    for (const settings of [fresh, used]) {
      await run(settings, "create schema saywhen");
      await forTest(openDatabase(settings));
    }
    expect([await run(fresh, SCHEMAS_WITH_CHATS), await run(used, SCHEMAS_WITH_CHATS)]).toEqual([
      [["saywhen"]],
      [["public"]],
    ]);
  });
});

test("a server that is too old is told which version is needed", () => {
  expect(() => requireVersion(12)).toThrow("it is version 12, and Saywhen needs 13 or later.");
  expect(() => requireVersion(13)).not.toThrow();
});
