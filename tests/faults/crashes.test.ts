// The built app, ended at the worst moments.
import { appendFileSync, cpSync, existsSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../../lib/settings/package-root.ts";
import type { Environment } from "../../lib/settings/variables.ts";
import { livingGroups } from "../../lib/tools/processes/process-table.ts";
import { App, SAYWHEN } from "../support/app.ts";
import { DATABASES } from "../support/database.ts";
import { labTool } from "../support/mcp-lab.ts";
import { call, count } from "../support/model-server.ts";
import { hasPostgres } from "../support/postgres.ts";
import { answering, endingOf, textOf, View } from "../support/view.ts";
import { forTest, goesOn, lastAnswer, newLab, sees, send, storedAs, useServers } from "./support.ts";

const servers = useServers();

test.each(DATABASES)("kill -9 loses no word, repeats no call, and spares a blocked run (%s)", async (kind) => {
  const lab = await newLab({ linger: true });
  const database = kind === "server" && { DATABASE_URL: await servers.postgres.newDatabase() };
  const app = await servers.app({ ...database, SAYWHEN_LEASE_SECONDS: "3", SAYWHEN_MCP_CONFIG: lab.configFile });
  await app.request("PUT", "/api/prices", { model: "main", input: 0, output: 1000 });
  const write = (label: string, hold = false): [string, object] => [labTool("write"), { label, hold }];
  const blocked = servers.model.script(call([labTool("publish"), { label: "approved" }]));
  const calling = servers.model.script(call(write("first"), write("second", true), write("third")));
  const streaming = servers.model.script(count(Number.POSITIVE_INFINITY, 1));
  const begun = { name: "write_file", arguments: '{"name":"plan.md","content":"Half' };
  const drafting = servers.model.script(call(["write_file", { name: "plan.md", content: "Whole" }]), (request) =>
    request.delta({ tool_calls: [{ function: begun }] }),
  );
  send(app, drafting);
  await expect.poll(async () => JSON.stringify(await lastAnswer(app, drafting))).toContain("Half");
  const question = send(app, blocked);
  await question.ended;
  send(app, calling);
  const { pid } = await lab.saw("started", "second");
  const view = send(app, streaming);
  await sees(view, " 200 ");
  const costOf = async () => (await app.request("GET", `/api/chats/${streaming.tag}/cost`)).json.cost;
  await expect.poll(async () => (await costOf()).usd).toBeGreaterThan(0.15);

  await app.crash();
  await Promise.all([view.ended, streaming.requests[0]!.closed]);
  await expect.poll(() => livingGroups([pid])).toEqual([]);
  await app.start();

  expect(textOf(await storedAs(app, streaming, "failed: lost")).slice(0, view.text.length)).toBe(view.text);
  for (const cost of [await costOf(), (await lastAnswer(app, streaming))?.metadata?.cost])
    expect([cost.estimated, cost.usd > 0.15]).toEqual([true, true]);
  expect((await goesOn(app, streaming)).texts("assistant").join()).toContain(view.text.trim());
  const { metadata } = await storedAs(app, calling, "failed: lost");
  expect(metadata?.calls.map(({ outcome }) => outcome)).toEqual(["done", "interrupted", "not-started"]);
  await goesOn(app, calling);
  const drafted = await storedAs(app, drafting, "failed: lost");
  expect(drafted.parts.at(-1)).toMatchObject({ input: { content: "Half" }, toolMetadata: { cutOff: true } });
  expect(drafted.metadata?.changes).toEqual([{ name: "plan.md", kind: "created" }]);
  expect((await app.request("GET", `/api/chats/${drafting.tag}/files`)).json.files).toMatchObject([{ size: 5 }]);
  const approval = answering(blocked.tag, question.runId!, question.receipt!.calls[0]!.id, true);
  await new View(`${app.url}/api/chat`, approval).ended;
  await storedAs(app, blocked, "completed");
  const happened = ["started first", "effect first", "started second", "started approved", "effect approved"];
  expect(lab.calls()).toEqual(happened);
});

test("SIGTERM leaves no child, not even those that ignore it", async () => {
  const lab = await newLab({ linger: true });
  const app = await servers.app({ SAYWHEN_SHELL: "on", SAYWHEN_MCP_CONFIG: lab.configFile });
  const calling = servers.model.script(call([labTool("stubborn"), { label: "a", hold: true }]));
  const command = "trap '' TERM; sleep 120 & echo \"group $$ runs\"; wait";
  const shelling = servers.model.script(call(["shell", { command }]));
  const question = send(app, shelling);
  await question.ended;
  const approval = answering(shelling.tag, question.runId!, question.receipt!.calls[0]!.id, true);
  const views = [send(app, calling), new View(`${app.url}/api/chat`, approval)];
  await lab.saw("started", "a");
  await expect.poll(() => views[1]!.output).toMatch(/group \d+ runs/);
  const groups = [(await lab.saw("booted")).pid, Number(/\d+/.exec(views[1]!.output)![0])];
  expect(await livingGroups(groups)).toHaveLength(2);

  expect(await app.shutDown()).toBe(0);
  expect(await livingGroups(groups)).toEqual([]);
  await app.start();
  for (const [index, script] of [calling, shelling].entries()) {
    await views[index]!.ended;
    const { receipt, isWhole } = views[index]!;
    expect([endingOf(receipt), isWhole]).toEqual(["cancelled: shutdown", true]);
    expect((await lastAnswer(app, script))?.metadata).toEqual(receipt);
  }
});

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), "saywhen-crash-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function killWhileStarting(app: App, isTime: () => unknown) {
  const starting = app.start().catch((error: Error) => error.message);
  await expect.poll(isTime, { timeout: 90_000 }).toBeTruthy();
  await app.crash();
  expect(await starting).toMatch(/exited/);
}

const unstarted = (env: Environment, program = SAYWHEN) =>
  forTest(new App({ ...servers.model.env, ...env }, newFolder(), program));

/** A copy of the app whose first migration ends by leaving a file named `stalled` in the database's folder, and stalls. */
function stallingCopy() {
  const copy = newFolder();
  for (const name of ["bin", "dist", "drizzle", "package.json"]) {
    cpSync(join(packageRoot, name), join(copy, name), { recursive: true });
  }
  for (const name of ["node_modules", ".next"]) symlinkSync(join(packageRoot, name), join(copy, name));
  const stall = `do $$ begin
    checkpoint;
    execute format('copy (select) to %L', current_setting('data_directory') || '/stalled');
    perform pg_sleep(120);
  end $$`;
  appendFileSync(join(copy, "drizzle", "0000_init.sql"), `--> statement-breakpoint\n${stall}`);
  return join(copy, "bin", "saywhen.mjs");
}

test("a kill while the embedded database is made, and one in its migration, need no repair", {
  timeout: 240_000,
}, async () => {
  const dataDir = newFolder();
  const env = { SAYWHEN_DATA_DIR: dataDir };
  const has = (path: string) => () => existsSync(join(dataDir, path));
  const isBeingMade = () => readdirSync(dataDir).some((name) => name.startsWith("database.unfinished"));
  await killWhileStarting(await unstarted(env), isBeingMade);
  expect(has("database")()).toBe(false);
  await killWhileStarting(await unstarted(env, stallingCopy()), has("database/stalled"));
  await goesOn(await servers.app(env), servers.model.script());
});

test.runIf(hasPostgres)("a kill in a server's migration needs no repair", async () => {
  const env = { DATABASE_URL: await servers.postgres.newDatabase() };
  const sql = postgres(env.DATABASE_URL);
  onTestFinished(() => sql.end());
  // The migration makes other tables first, and then has to wait for this one.
  const obstacle = await sql.reserve();
  await obstacle`begin`;
  await obstacle`create table runs ()`;
  const isWaiting = async () => (await sql`select from pg_stat_activity where wait_event = 'transactionid'`).length;
  await killWhileStarting(await unstarted(env), isWaiting);
  await obstacle`rollback`;
  obstacle.release();
  await goesOn(await servers.app(env), servers.model.script());
});
