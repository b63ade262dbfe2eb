import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eq, sql } from "drizzle-orm";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { Attempt } from "../../lib/agent/ownership/attempt.ts";
import { DeltaWriter } from "../../lib/agent/ownership/delta-writer.ts";
import { documentsIn } from "../../lib/db/documents.ts";
import { isUniqueViolation } from "../../lib/db/errors.ts";
import { revoke } from "../../lib/db/leases.ts";
import { openDatabase } from "../../lib/db/open-database.ts";
import { loadRuns, type StoredRun } from "../../lib/db/read-runs.ts";
import { chats, deltas } from "../../lib/db/schema/chats.ts";
import { startRun } from "../../lib/db/start-run.ts";
import { appendEvents, insertDeltas } from "../../lib/db/write-runs.ts";
import { writeDrafts } from "../../lib/log/decisions.ts";
import { draftText, foldRun } from "../../lib/log/run.ts";
import { DATABASES, newDataDir, openTestDatabase } from "../support/database.ts";
import { hasPostgres, startPostgres } from "../support/postgres.ts";

const AWKWARD = 'nul \0, half \ud83d, quote " and \\u0000, {NULL,"a"} and \\';

describe.each(DATABASES)("the %s database", (kind) => {
  let database: Awaited<ReturnType<typeof openTestDatabase>>;
  beforeAll(async () => {
    database = await openTestDatabase(kind);
  });
  afterAll(() => database.close());

  const keys = new Map<string, string>();
  async function start(chatId = randomUUID(), expectedHead: string | null = null) {
    const owner = randomUUID();
    const run = foldRun(randomUUID(), [
      { type: "run.started", at: 1, message: { id: "m", parts: [{ type: "text", text: AWKWARD }] } },
    ]);
    const stored: StoredRun = {
      key: randomUUID(),
      parentKey: expectedHead,
      kind: "turn",
      owner,
      leaseExpired: false,
      run,
    };
    const started = await startRun(database, {
      chatId,
      title: "t",
      expectedHead: expectedHead ?? undefined,
      stored,
      lease: { owner, seconds: 60, limit: { userId: "u" } },
    });
    keys.set(owner, stored.key);
    const inserted = started === "started";
    return { chatId, owner, stored, inserted, reload: async () => (await loadRuns(database, [stored.key]))[0]! };
  }
  const delta = (owner: string, offset: number, text: string) => ({
    key: keys.get(owner) ?? randomUUID(),
    owner,
    delta: { id: "p1", kind: "text" as const, offset, text },
  });

  test("an append looks up its own run's deltas, also if the last vacuum found none", async () => {
    await database.orm.execute(sql`delete from deltas`);
    await database.orm.execute(sql`vacuum analyze deltas`);
    let plan = "";
    const explain = async (statement: string, parameters: unknown[]) => {
      plan = (await database.prepared(`explain ${statement}`, parameters)).join("\n");
      return [];
    };
    await appendEvents({ ...database, prepared: explain }, (await start()).stored, [], { letGo: true });
    expect(plan).toMatch(/deltas_by_run.*\n\s+Index Cond: \(run_key = '/);
  });

  test("deltas look up each one's own run, also if the statement was planned when there were few", async () => {
    await start();
    await database.orm.execute(sql`vacuum analyze runs`);
    let plan = "";
    const explain = async (statement: string, parameters: unknown[]) => {
      plan = (await database.prepared(`explain ${statement}`, parameters)).join("\n");
      return [[0, null]];
    };
    const batch = Array.from({ length: 100 }, () => delta(randomUUID(), 0, "a"));
    await insertDeltas({ ...database, prepared: explain }, batch);
    expect(plan).toMatch(/runs_pkey.*\n\s+Index Cond: \(key = /);
  });

  test.each(["open", "closed", "written to after it was closed"])(
    "a run that ends leaves no deltas of a draft that is %s",
    async (state) => {
      const { owner, stored } = await start();
      const writer = new DeltaWriter(database, 1000, console.error);
      const runtime = { database, deltas: writer, settings: { leaseSeconds: 60 }, appendListeners: new Set() };
      const attempt = new Attempt({ runtime, userId: "u" }, stored, owner, Number.POSITIVE_INFINITY);
      await attempt.decide(() => [{ type: "step.started", model: "m", origin: "o", steers: 0 }]);
      attempt.write("p1", "text", "Early.");
      if (state !== "open") await attempt.decide(writeDrafts);
      if (state.startsWith("written")) attempt.write("p1", "text", "Late.");
      await attempt.decide(() => [{ type: "run.ended", ending: { status: "completed" } }]);
      expect(await database.orm.$count(deltas, eq(deltas.runKey, stored.key))).toBe(0);
    },
  );

  test("events and deltas keep any text, and a repeated delta counts once", async () => {
    const { owner, stored, reload } = await start();
    await insertDeltas(database, [
      delta(owner, 0, AWKWARD),
      delta(owner, 0, AWKWARD),
      delta(owner, AWKWARD.length, "!"),
    ]);
    const { run } = await reload();
    expect(run.message).toEqual(stored.run.message);
    expect(draftText(run.drafts.get("p1")!)).toBe(`${AWKWARD}!`);
  });

  test("bytes come back as they were, also a piece of a larger buffer", async () => {
    const piece = randomBytes(3_000_000).subarray(7, 2_000_000);
    const [[prepared]] = await database.prepared("select $1::bytea", [piece]);
    const [{ queried }] = await database.orm.execute(sql`select ${piece}::bytea as queried`);
    expect([piece.equals(prepared), piece.equals(queried)]).toEqual([true, true]);
  });

  test("a written part takes the place of its deltas", async () => {
    const { owner, stored } = await start();
    await insertDeltas(database, [delta(owner, 0, "a"), delta(owner, 1, "b")]);
    await appendEvents(database, stored, [{ type: "part.written", at: 2, id: "p1", kind: "text", text: "ab" }]);
    expect(await database.orm.select().from(deltas).where(eq(deltas.runKey, stored.key))).toEqual([]);
  });

  test("of two appends that were decided on one state, one is refused", async () => {
    const { stored, reload } = await start();
    const results = await Promise.all(
      ["a", "b"].map((id) => appendEvents(database, stored, [{ type: "steer.accepted", at: 2, id, text: id }])),
    );
    expect(results.filter(Boolean)).toHaveLength(1);
    expect((await reload()).run.steers).toHaveLength(1);
  });

  test("a revoked owner writes nothing, and does not hinder another's deltas", async () => {
    const [revoked, other] = [await start(), await start()];
    await revoke(database, revoked.stored.key, revoked.owner, true);
    const wrote = await insertDeltas(database, [delta(revoked.owner, 0, "late"), delta(other.owner, 0, "fine")]);
    expect([wrote(revoked.owner), wrote(other.owner)]).toEqual([false, true]);
    expect(await appendEvents(database, revoked.stored, [{ type: "run.blocked", at: 2 }])).toBe(false);
    expect((await revoked.reload()).run.drafts.size).toBe(0);
  });

  test("a lease that holds is not revoked without force", async () => {
    const { owner, stored, reload } = await start();
    await revoke(database, stored.key, owner, false);
    expect((await reload()).owner).toBe(owner);
  });

  test("a chat has one active run, and a refused start changes nothing", async () => {
    const first = await start();
    expect((await start(first.chatId, first.stored.key)).inserted).toBe(false);
    const [chat] = await database.orm.select().from(chats).where(eq(chats.id, first.chatId));
    expect(chat).toMatchObject({ headKey: first.stored.key, createdAt: expect.any(Date) });
  });

  test("changes to one document at the same time are all kept", async () => {
    const documents = documentsIn(database);
    await Promise.all(
      [1, 2, 3, 4].map((n) => documents.update("sum", { total: 0 }, ({ total }) => ({ total: total + n }))),
    );
    expect(await documents.get("sum")).toEqual({ total: 10 });
  });

  test("a failed transaction leaves nothing, and takes no other query with it", async () => {
    const documents = documentsIn(database);
    const failing = database.transaction(async (tx) => {
      await tx.execute(sql`insert into documents values ('inside', '{}')`);
      await tx.execute(sql`insert into documents values ('inside', '{}')`);
    });
    const beside = documents.set("beside", { text: AWKWARD });
    await expect(failing).rejects.toSatisfy(isUniqueViolation);
    await beside;
    expect([await documents.get("inside"), await documents.get("beside")]).toEqual([undefined, { text: AWKWARD }]);
    expect(await documents.setIfAbsent("beside", {})).toEqual({ text: AWKWARD });
  });
});

describe("opening", () => {
  async function embeddedSettings() {
    const dataDir = await newDataDir();
    onTestFinished(() => rmSync(dataDir, { recursive: true }));
    return { dataDir, leaseSeconds: 15 };
  }

  test("a folder has one opener at a time, and a newer release's database is refused", async () => {
    const settings = await embeddedSettings();
    const first = await openDatabase(settings);
    await expect(openDatabase(settings)).rejects.toThrow(/in use/);
    await first.orm.execute(sql`insert into migrations (number) values (999)`);
    await first.close();
    await expect(openDatabase(settings)).rejects.toThrow(/newer release/);
  });

  test("the embedded database's log stays short, however much is written", async () => {
    const database = await openDatabase(await embeddedSettings());
    for (let megabytes = 0; megabytes < 256; megabytes += 4) {
      await database.prepared("select pg_logical_emit_message(true, 'test', repeat('x', $1))", [4 * 2 ** 20]);
    }
    const [[files]] = await database.prepared("select count(*)::int from pg_ls_waldir()", []);
    await database.close();
    expect(files).toBeLessThan(8);
  });

  test("what a killed first start left behind needs no repair", async () => {
    const settings = await embeddedSettings();
    const unfinished = join(settings.dataDir, "database.unfinished");
    rmSync(join(settings.dataDir, "database"), { recursive: true });
    mkdirSync(unfinished);
    writeFileSync(join(unfinished, "PG_VERSION"), "");
    writeFileSync(join(settings.dataDir, "lock"), "");
    const database = await openDatabase(settings);
    expect([await database.isReachable(), existsSync(unfinished)]).toEqual([true, false]);
    await database.close();
  });

  test.runIf(hasPostgres)("replicas start together on an empty server, and notice an outage and its end", async () => {
    const server = await startPostgres();
    onTestFinished(() => server.close());
    const settings = { databaseUrl: await server.newDatabase(), dataDir: "", leaseSeconds: 15 };
    const replicas = await Promise.all([1, 2, 3].map(() => openDatabase(settings)));
    await server.crash();
    expect(await replicas[0]!.isReachable()).toBe(false);
    await server.start();
    await expect.poll(() => replicas[0]!.isReachable(), { timeout: 20_000 }).toBe(true);
    await Promise.all(replicas.map((replica) => replica.close()));
  });

  test.runIf(hasPostgres)("a listener is woken when it begins to hear, also after an outage or in one", async () => {
    const server = await startPostgres();
    onTestFinished(() => server.close());
    const settings = { databaseUrl: await server.newDatabase(), dataDir: "", leaseSeconds: 15 };
    const [early, late] = [await openDatabase(settings), await openDatabase(settings)];
    const heard = { early: [], late: [] };
    const until = (expected) => expect.poll(() => heard, { timeout: 20_000 }).toEqual(expected);
    early.listen("news", (payload) => heard.early.push(payload));
    await until({ early: [""], late: [] });
    await server.crash();
    late.listen("news", (payload) => heard.late.push(payload));
    expect(await late.isReachable()).toBe(false);
    await server.start();
    await until({ early: ["", ""], late: [""] });
    early.notify("news", "one");
    await until({ early: ["", "", "one"], late: ["", "one"] });
    await Promise.all([early.close(), late.close()]);
  });
});
