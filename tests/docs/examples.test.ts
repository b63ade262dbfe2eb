// Runs each `js` and `sh` block of these pages as it stands. What follows an arrow in a comment must be printed.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { packageRoot } from "../../lib/settings/package-root.ts";
import { SAYWHEN, startApp } from "../support/app.ts";
import { newDataDir } from "../support/database.ts";
import { call, count, type Step, say, startModelServer } from "../support/model-server.ts";
import { runProgram } from "../support/program.ts";

const examples = ["building", "api"].flatMap((page) => {
  const blocks = readFileSync(join(packageRoot, "docs", `${page}.md`), "utf8").matchAll(/^```(js|sh)\n(.*?)^```/gms);
  return [...blocks].map(([, language, code], index) => ({ name: `${page}.md, ${index + 1}`, language, code: code! }));
});

/** Does what a real model would with the examples' prompts. */
const oblige: Step = (request) => {
  const asked = request.body.tools && request.texts("tool").length === 0 ? request.texts("user").join() : "";
  if (asked.includes("long story")) return count()(request);
  if (asked.includes("Brew")) return call(["brew_tea", {}])(request);
  return asked.includes("Book") ? call(["book_table", { guests: 2 }])(request) : say("Teal.")(request);
};

const model = await startModelServer();
const project = mkdtempSync(join(tmpdir(), "saywhen-examples-"));
const dataDir = await newDataDir();
const app = await startApp(model.env);

beforeAll(() => {
  model.untagged.otherwise = oblige;
  mkdirSync(join(project, "node_modules"));
  symlinkSync(packageRoot, join(project, "node_modules", "saywhen"));
  symlinkSync(join(packageRoot, "node_modules", "zod"), join(project, "node_modules", "zod"));
  symlinkSync(SAYWHEN, join(project, "saywhen"));
});

afterAll(async () => {
  await app.close();
  await model.close();
  for (const folder of [project, dataDir]) rmSync(folder, { recursive: true });
});

test.for(examples)("$name", async ({ language, code }, { skip }) => {
  skip(language === "sh" && process.platform !== "linux", "The shell examples use GNU's `timeout`.");
  const PATH = [project, dirname(process.execPath), process.env.PATH].join(delimiter);
  const env = { ...model.env, PATH, SAYWHEN_DATA_DIR: dataDir, SAYWHEN_URL: app.url };
  const command =
    language === "js"
      ? [process.execPath, "--input-type=module", "--eval", code]
      : ["sh", "-c", code.replaceAll("localhost:3000", app.url)];
  const { child, ended } = runProgram(command, { cwd: project, env });
  child.stdin.end();
  const { code: exit, stdout, stderr } = await ended;
  const promised = code.match(/(?<= → ).*/g);
  expect(promised).not.toBeNull();
  for (const text of promised!) expect(stdout + stderr).toContain(text);
  if (language === "js") expect([exit, stderr]).toEqual([0, ""]);
});
