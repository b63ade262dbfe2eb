// examples/next-app, as a developer gets it: from the packed tarball, built, and under plain `next start`.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import type { Page } from "@playwright/test";
import { packageRoot } from "../lib/settings/package-root.ts";
import { cleanEnvironment } from "../tests/support/app.ts";
import { call, hang, say } from "../tests/support/model-server.ts";
import { reservePort } from "../tests/support/ports.ts";
import { expect, test } from "./fixtures.ts";

const NEXT = "node_modules/next/dist/bin/next";
const run = promisify(execFile);
const folder = join(tmpdir(), "saywhen-host-");
const cleanUps: (() => unknown)[] = [];
test.afterAll(async () => {
  for (const cleanUp of cleanUps.toReversed()) await cleanUp();
});

async function installExample() {
  const root = mkdtempSync(folder);
  cleanUps.push(() => rmSync(root, { recursive: true }));
  const cwd = join(root, "examples", "next-app");
  const filter = (path: string) => !/^(node_modules|package-lock\.json|\..*)$/.test(basename(path));
  cpSync(join(packageRoot, "examples", "next-app"), cwd, { recursive: true, filter });
  // npm's own settings, such as its registry, are the user's.
  const own = Object.entries(process.env).filter(([name]) => /^npm_config_(?!local)|_proxy$/i.test(name));
  const env = { ...cleanEnvironment(), ...Object.fromEntries(own) } as NodeJS.ProcessEnv;
  await run("npm", ["pack", "--pack-destination", root], { cwd: packageRoot, env });
  await run("npm", ["install", "--prefer-offline", "--no-audit"], { cwd, env });
  return cwd;
}

async function nextStart(cwd: string, env: NodeJS.ProcessEnv, port: number) {
  const host = spawn(process.execPath, [NEXT, "start", "--hostname", "127.0.0.1", "--port", `${port}`], { cwd, env });
  const exited = once(host, "exit");
  const end = (signal: NodeJS.Signals) => host.kill(signal) && exited;
  cleanUps.push(() => end("SIGKILL"));
  let output = "";
  for (const stream of [host.stdout, host.stderr]) stream.on("data", (text) => (output += text));
  await expect.poll(() => output).toMatch(/Ready/);
  return { url: /http:\/\/127\.0\.0\.1:\d+/.exec(output)![0], end };
}

async function send(page: Page, text: string) {
  await page.getByLabel("Message").fill(text);
  await page.getByRole("button", { name: "Send" }).click();
}

test("in a host's app: Stop, a closed tab, a shutdown, and an approval after it", async ({ context, page, model }) => {
  test.setTimeout(400_000);
  const cwd = await installExample();
  const env = { ...cleanEnvironment(), ...model.env, NEXT_TELEMETRY_DISABLED: "1" } as unknown as NodeJS.ProcessEnv;
  await run(process.execPath, [NEXT, "build"], { cwd, env });
  expect(existsSync(join(cwd, ".saywhen")), "the build opens no database").toBe(false);
  const port = await reservePort();
  const host = await nextStart(cwd, env, port);
  const script = model.script(
    hang("First half"),
    hang("Second half"),
    hang("Third half"),
    call(["refund", { amount: 500 }]),
    say("All settled."),
  );

  await page.goto(host.url);
  await page.getByLabel("Name").fill("ada");
  await page.getByRole("button", { name: "Sign in" }).click();
  await send(page, script.tag);
  await expect(page.getByText("First half")).toBeVisible({ timeout: 60_000 });
  await page.getByRole("button", { name: "Stop" }).click();
  await (await script.arrived(0)).closed;
  await expect(page.getByText("First half (stopped: user)")).toBeVisible();

  await send(page, "Again");
  await expect(page.getByText("Second half")).toBeVisible();
  const address = page.url();
  await page.close();
  await (await script.arrived(1)).closed;
  const tab = await context.newPage();
  const errors: Error[] = [];
  tab.on("pageerror", (error) => errors.push(error));
  expect((await tab.goto(address))?.status(), "the server can render the chat").toBe(200);
  await expect(tab.getByText("Second half (stopped: disconnected)")).toBeVisible();

  await send(tab, "Once more");
  await expect(tab.getByText("Third half")).toBeVisible();
  await host.end("SIGTERM");
  await expect(tab.getByText("Third half (stopped: shutdown)")).toBeVisible();
  await nextStart(cwd, env, port);

  await send(tab, "Refund me");
  await expect(tab.getByRole("button", { name: "Approve" })).toBeVisible({ timeout: 60_000 });
  await tab.reload();
  await tab.getByRole("button", { name: "Approve" }).click();
  await expect(tab.getByText("[Refunded $500 to ada.] All settled.")).toBeVisible();
  expect(errors).toEqual([]);
});
