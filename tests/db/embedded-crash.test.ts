// Postgres cannot go on without its write-ahead log, which is how a full disk ends it.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { driverError, isOutage } from "../../lib/db/errors.ts";
import { endingOf, textOf, useRig } from "../support/agent-rig.ts";
import { count } from "../support/model-server.ts";

const rig = useRig("embedded");

/** Puts a folder where the log's next file belongs, and moves on to that file. Gives the repair. */
async function blockTheLog(orm = rig.database.orm) {
  const { settings } = rig.database;
  await orm.execute(sql`select pg_switch_wal()`);
  await orm.execute(sql`select pg_logical_emit_message(true, 'test', 'begins the file')`);
  const [next] = await orm.execute<{ name: string }>(
    sql`select pg_walfile_name(pg_current_wal_lsn() + 16 * 1024 * 1024) as name`,
  );
  const path = join(settings.dataDir, "database", "pg_wal", next!.name);
  rmSync(path, { force: true });
  mkdirSync(path);
  await orm.execute(sql`select pg_switch_wal()`);
  return () => rmSync(path, { recursive: true });
}

test("a run gives up when the database crashes, and it comes back with all that was seen", async () => {
  const chat = await rig.ownChat({ SAYWHEN_LEASE_SECONDS: "1" }, undefined, count());
  const reader = await chat.begin();
  await reader.sees("3 ");
  const repair = await blockTheLog();
  await chat.script.requests[0]!.closed;
  await reader.finished;
  expect([endingOf(reader.message!.metadata!), await rig.database.isReachable()]).toEqual(["failed: lost", false]);

  repair();
  await expect.poll(() => rig.database.isReachable()).toBe(true);
  const stored = await chat.last();
  expect([endingOf(stored.metadata!), textOf(stored)]).toEqual(["failed: lost", textOf(reader.message)]);
  await chat.goesOn();
});

test("a transaction that a crash interrupts does not go on in the restarted database", async () => {
  const { orm, transaction } = rig.database;
  await orm.execute(sql`create table notes (text text)`);
  const failure = await transaction(async (inside) => {
    // Only now, or a checkpoint might meet it first.
    const repair = await blockTheLog(inside);
    await inside.execute(sql`insert into notes select md5(n::text) from generate_series(1, 200000) n`).catch(repair);
    await inside.execute(sql`insert into notes values ('the second half')`);
  }).catch((error) => error);
  expect([isOutage(failure), driverError(failure).message]).toEqual([true, expect.stringContaining("pg_wal")]);
  await expect.poll(() => rig.database.isReachable()).toBe(true);
  expect(await orm.execute(sql`select count(*)::int as rows from notes`)).toEqual([{ rows: 0 }]);
});

test("a value that reads like Postgres's last words is only a value", async () => {
  const words = "\n2026-01-01 00:00:00.000 UTC [42] PANIC:  no\nAborted()";
  const failure = await rig.database.prepared("select $1::int", [words]).catch((error) => error);
  expect(failure.code, failure.message).toBe("22P02");
});
