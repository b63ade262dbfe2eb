import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { count, say } from "../support/model-server.ts";
import { textOf } from "../support/view.ts";
import { goesOn, lastAnswer, sees, send, storedAs, useServers } from "./support.ts";

const require = createRequire(import.meta.url);
const RECORDER = require.resolve("./recording-disk.cjs");
const { identityOf, rebuild } = require(RECORDER);

const servers = useServers({ withPostgres: false });

// The recorder finds an open file through /proc.
test.runIf(process.platform === "linux")(
  "after a power cut, which leaves only what was synced, all that was shown is there",
  async () => {
    const scratch = mkdtempSync(join(tmpdir(), "saywhen-power-"));
    onTestFinished(() => rmSync(scratch, { recursive: true }));
    const [before, disk, after] = ["before", "disk", "after"].map((name) => join(scratch, name));
    for (const folder of [before, disk]) mkdirSync(folder);
    // Neither folder is there yet, so their names have to reach the disk too.
    const dataIn = (root: string) => join(root, "saywhen", "data");
    const app = await servers.app({
      SAYWHEN_DATA_DIR: dataIn(before),
      RECORDING_DISK: disk,
      NODE_OPTIONS: `--require ${JSON.stringify(RECORDER)}`,
    });

    const early = servers.model.script(say("Before the checkpoint."));
    await app.request("POST", "/api/run", { chatId: early.tag, text: early.tag });
    const earlyAnswer = await lastAnswer(app, early);
    // After a checkpoint the log no longer has what came before it, so that must be in the tables' own files.
    const lastCheckpoint = () => readFileSync(join(dataIn(before), "database", "global", "pg_control"), "hex");
    const files = new Map<string, string>();
    for (const first = lastCheckpoint(); lastCheckpoint() === first; ) {
      const text = randomBytes(4_500_000).toString("base64");
      files.set((await app.request("POST", "/api/files?name=noise.txt", text)).json.id, text);
    }
    const late = servers.model.script(count());
    const view = send(app, late);
    await sees(view, "9 ");
    await app.crash();
    const seen = view.text;

    rebuild(disk, identityOf(before), after);
    const reopened = await servers.app({ SAYWHEN_DATA_DIR: dataIn(after) });
    expect(await lastAnswer(reopened, early)).toEqual(earlyAnswer);
    for (const [id, text] of files)
      expect((await reopened.request("GET", `/api/files/${id}`)).text === text).toBe(true);
    expect(textOf(await storedAs(reopened, late, "failed: lost"))).toContain(seen);
    await goesOn(reopened, late);
  },
  120_000,
);
