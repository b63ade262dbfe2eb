// What the built library loads into a program.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../../lib/settings/package-root.ts";
import { newDataDir } from "../support/database.ts";
import { runProgram } from "../support/program.ts";

test("neither Next.js, nor React, nor a tool that is not offered", async () => {
  const dataDir = await newDataDir();
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const [hooks, record] = [join(dataDir, "hooks.mjs"), join(dataDir, "loaded.txt")];
  writeFileSync(
    hooks,
    `import { appendFileSync } from "node:fs";
    export const load = (url, context, next) => (appendFileSync(${JSON.stringify(record)}, url + "\\n"), next(url, context));`,
  );
  const program = `(await import("node:module")).register(${JSON.stringify(pathToFileURL(hooks))});
    const { createHandler, openAgent } = await import("saywhen");
    const agent = await openAgent({ builtIns: ["ask_user"] });
    const handler = createHandler(agent, { authenticate: () => ({ id: "ada" }) });
    const reply = await handler(new Request("http://host.test/api/run", { method: "POST", body: '{"text":"question"}' }));
    console.log((await reply.json()).metadata.status);
    await agent.close();`;
  const command = [process.execPath, "--input-type=module", "--eval", program];
  const { stdout, stderr } = await runProgram(command, { cwd: packageRoot, env: { SAYWHEN_DATA_DIR: dataDir } }).ended;
  expect([stdout, stderr]).toEqual(["blocked\n", ""]);

  const loaded = readFileSync(record, "utf8").trim().split("\n");
  expect(loaded.filter((url) => /node_modules\/(next|react|react-dom|@ai-sdk\/react)\//.test(url))).toEqual([]);
  // The bundler heads each file's code with its path.
  const ours = loaded.filter((url) => url.startsWith(pathToFileURL(join(packageRoot, "dist")).href));
  const tools = ours.flatMap(
    (url) => readFileSync(fileURLToPath(url), "utf8").match(/(?<=^\/\/ lib\/tools\/built-in\/).*/gm) ?? [],
  );
  expect([...new Set(tools)].sort()).toEqual(["ask-user.ts", "catalog.ts"]);
});
