// It needs the registry and half a minute, so it runs only in CI.
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../../lib/settings/package-root.ts";
import { pdfOf } from "../chats/samples.ts";
import { docxOf, paragraph } from "../files/samples.ts";
import { startApp } from "../support/app.ts";
import { newDataDir } from "../support/database.ts";
import { call, hang, startModelServer } from "../support/model-server.ts";
import { runProgram } from "../support/program.ts";

const PROGRAM = `
import { openAgent, type Receipt } from "saywhen";
import { z } from "zod";

const agent = await openAgent({
  tools: { double: { inputSchema: z.object({ n: z.number() }), execute: ({ n }) => n * 2 } },
});
const receipt: Receipt = await agent.chat().prompt("Hello");
// @ts-expect-error: the declarations are real types, which know that there is no such status
const impossible: Receipt["status"] = "paused";
console.log(receipt.status);
await agent.close();
`;

async function succeed(command: string[], options: Parameters<typeof runProgram>[1]) {
  const { code, stdout, stderr } = await runProgram(command, options).ended;
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

test.runIf(process.env.CI)("the tarball serves, stops, reads documents and imports", { timeout: 400_000 }, async () => {
  const cwd = mkdtempSync(join(tmpdir(), "saywhen-installed-"));
  const dataDir = await newDataDir();
  const model = await startModelServer();
  onTestFinished(async () => {
    await model.close();
    for (const folder of [cwd, dataDir]) rmSync(folder, { recursive: true });
  });
  // npm's own settings, such as its registry, are the user's.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^npm_config_(?!local)|_proxy$/i.test(name)),
  );
  await succeed(["npm", "pack", "--pack-destination", cwd], { cwd: packageRoot, env });
  const [tarball] = readdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  await succeed(["npm", "install", "--prefer-offline", "--no-audit", `./${tarball}`], { cwd, env });
  expect(existsSync(join(cwd, "node_modules", "next")), "the package brings what it needs of Next.js").toBe(false);
  const contents = () => readdirSync(join(cwd, "node_modules", "saywhen"), { recursive: true }).sort();
  const installed = contents();
  for (const name of ["better-auth", "mermaid", "highlight.js", "@fontsource/stix-two-math"]) {
    expect(installed.join("\n"), "what is bundled keeps its licence").toContain(`licenses/${name}/LICENSE`);
  }

  const app = await startApp(model.env, join(cwd, "node_modules", ".bin", "saywhen"));
  onTestFinished(() => app.close());
  const page = await app.request("GET", "/");
  const assets = page.text.match(/\/_next\/static\/[^"\\]+/g)!;
  for (const path of ["/", "/settings/models", "/api/openapi.json", ...new Set(assets)]) {
    expect((await app.request("GET", path)).status, path).toBe(200);
  }
  expect((await app.request("GET", "/no-such-page")).status).toBe(404);
  const script = model.script(
    call(["run_javascript", { code: "6 * 7" }], ["run_sql", { query: "select 6 * 7" }]),
    hang("Half"),
  );
  const answer = app.request("POST", "/api/run", { chatId: "installed", text: script.tag });
  const request = await script.arrived(1);
  await app.request("POST", "/api/chat/installed/stop");
  await request.closed;
  expect((await answer).json.metadata).toMatchObject({
    reason: "user",
    calls: [{ outcome: "done" }, { outcome: "done" }],
  });
  for (const [name, body] of Object.entries({
    "a.docx": docxOf(paragraph("High tide")),
    "a.pdf": pdfOf(["High tide"]),
  })) {
    const saved = await fetch(`${app.url}/api/chats/installed/files?name=${name}`, { method: "PUT", body });
    const { id } = await saved.json();
    expect((await app.request("GET", `/api/files/${id}?text=1`)).text, name).toContain("High tide");
  }
  expect(contents()).toEqual(installed);

  writeFileSync(join(cwd, "program.ts"), PROGRAM);
  const tsc = join(packageRoot, "node_modules", ".bin", "tsc");
  await succeed([tsc, "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2023", "program.ts"], {
    cwd,
  });
  const printed = await succeed([process.execPath, "program.js"], {
    cwd,
    env: { ...model.env, SAYWHEN_DATA_DIR: dataDir },
  });
  expect(printed).toBe("completed\n");
});
