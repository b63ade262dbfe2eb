import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { Environment } from "../../lib/settings/variables.ts";
import { SAYWHEN } from "../support/app.ts";
import { count, say } from "../support/model-server.ts";
import { hasPostgres } from "../support/postgres.ts";
import { runProgram } from "../support/program.ts";
import { endingOf, textOf } from "../support/view.ts";
import { goesOn, lastAnswer, sees, send, storedAs, useServers } from "./support.ts";

const servers = useServers();

function inNewFolder() {
  const cwd = mkdtempSync(join(tmpdir(), "saywhen-backup-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const saywhen = (env: Environment, ...args: string[]) =>
    runProgram([process.execPath, SAYWHEN, ...args], { cwd, env: { SAYWHEN_DATA_DIR: join(cwd, "data"), ...env } })
      .ended;
  return { cwd, saywhen };
}

const failed = (words: RegExp) => ({ code: 1, stdout: "", stderr: expect.stringMatching(words) });

test.runIf(hasPostgres)("backup and restore move the embedded database to a server, also through a pipe", async () => {
  const { cwd, saywhen } = inNewFolder();
  const app = await servers.app();
  const script = servers.model.script(say("Moved."));
  await app.request("POST", "/api/run", { chatId: script.tag, text: script.tag });
  const answer = await lastAnswer(app, script);
  const embedded = { SAYWHEN_DATA_DIR: app.env.SAYWHEN_DATA_DIR };
  await app.shutDown();
  expect((await saywhen(embedded, "backup", "saved.gz")).stdout).toMatch(/^Saved 1 chat, 0 files and 0 accounts/);
  expect([readdirSync(cwd), statSync(join(cwd, "saved.gz")).mode & 0o777]).toEqual([["saved.gz"], 0o600]);
  expect(await saywhen(embedded, "backup", "saved.gz")).toEqual(failed(/already exists/));

  const server = { DATABASE_URL: await servers.postgres.newDatabase() };
  writeFileSync(join(cwd, "cut.gz"), readFileSync(join(cwd, "saved.gz")).subarray(0, -20));
  expect(await saywhen(server, "restore", "cut.gz")).toEqual(failed(/incomplete/));
  expect((await saywhen(server, "restore", "saved.gz")).stdout).toMatch(/^Restored 1 chat/);
  expect(await saywhen(server, "restore", "saved.gz")).toEqual(failed(/already has data.*Nothing was restored/s));

  const copy = { DATABASE_URL: await servers.postgres.newDatabase() };
  const pipeline = '"$0" "$1" backup - | DATABASE_URL="$2" "$0" "$1" restore -';
  const piped = runProgram(["sh", "-c", pipeline, process.execPath, SAYWHEN, copy.DATABASE_URL], { cwd, env: server });
  expect((await piped.ended).stdout).toMatch(/^Restored 1 chat/);
  const moved = await servers.app(copy);
  expect(await lastAnswer(moved, script)).toEqual(answer);
  expect((await goesOn(moved, script)).texts("assistant")).toEqual(["Moved."]);
});

test("a backup is made while the embedded server streams and takes files, and has all that came before it", {
  timeout: 120_000,
}, async () => {
  const { cwd, saywhen } = inNewFolder();
  const app = await servers.app();
  const script = servers.model.script(count());
  const view = send(app, script);
  await sees(view, "3 ");
  // Enough for a checkpoint now and then, which must not come in the middle of the copy.
  const upload = async () => {
    const text = randomBytes(1_500_000).toString("base64");
    return { text, id: (await app.request("POST", "/api/files?name=noise.txt", text)).json.id };
  };
  const [file, seen] = [await upload(), view.text];
  let isSaving = true;
  const saving = saywhen({ SAYWHEN_DATA_DIR: app.env.SAYWHEN_DATA_DIR }, "backup", "saved.gz").finally(() => {
    isSaving = false;
  });
  for (let uploads = 0; isSaving && uploads < 12; uploads++) await upload();
  expect(await saving).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Saved 1 chat/) });
  expect(readdirSync(app.env.SAYWHEN_DATA_DIR!).sort()).toEqual(["database", "lock"]);
  expect(endingOf((await app.request("POST", `/api/chat/${script.tag}/stop`, {})).json)).toBe("cancelled: user");

  const restored = await servers.app();
  await restored.shutDown();
  expect((await saywhen({ SAYWHEN_DATA_DIR: restored.env.SAYWHEN_DATA_DIR }, "restore", "saved.gz")).code).toBe(0);
  await restored.start();
  expect(textOf(await storedAs(restored, script, "failed: lost"))).toContain(seen);
  expect((await restored.request("GET", `/api/files/${file.id}`)).text === file.text).toBe(true);
  expect(readdirSync(cwd)).toEqual(["saved.gz"]);
});

test("a wrong file or folder is named, and nothing is made", async () => {
  const { cwd, saywhen } = inNewFolder();
  writeFileSync(join(cwd, "notes.txt"), "Not a backup.\n");
  expect(await saywhen({}, "backup", "saved.gz")).toEqual(failed(/There is no database in .*data\./));
  expect(await saywhen({}, "restore", "gone.gz")).toEqual(failed(/Cannot read gone\.gz: there is no such file/));
  expect(await saywhen({}, "restore", "notes.txt")).toEqual(failed(/not a file that `saywhen backup` wrote/));
  expect((await saywhen({}, "restore")).code).toBe(2);
  expect(readdirSync(cwd)).toEqual(["notes.txt"]);
});
