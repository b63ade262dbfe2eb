// Next.js evaluates a host's `openAgent` while it builds, for each bundle, and after each edit.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { createHandler, openAgent } from "../../lib/library/index.ts";
import { newDataDir } from "../support/database.ts";
import { hang, say, startModelServer } from "../support/model-server.ts";

afterEach(() => void vi.unstubAllEnvs());

test("a second openAgent has its own options, and reaches the first one's runs", async () => {
  vi.stubEnv("NEXT_RUNTIME", "nodejs");
  vi.stubEnv("NEXT_MANUAL_SIG_HANDLE", "true");
  const server = await startModelServer();
  const where = { dataDir: await newDataDir(), env: server.env };
  const [before, after] = await Promise.all(["Before", "After"].map((system) => openAgent({ ...where, system })));
  onTestFinished(async () => {
    await Promise.all([before!.close(), after!.close(), server.close()]);
    rmSync(where.dataDir, { recursive: true });
  });
  const script = server.script(hang("Half"), say("Whole"));
  const stopped = expect(before!.chat(script.tag).prompt(script.tag)).rejects.toThrow("cancelled: user");
  await script.arrived(0);
  await after!.chat(script.tag).abort();
  await stopped;
  await after!.chat(script.tag).prompt("Go on");
  expect(script.requests.map((request) => request.texts("system")[0]?.match(/^\w+/)?.[0])).toEqual(["Before", "After"]);
});

test("a route that is only evaluated opens no database", async () => {
  vi.stubEnv("NEXT_RUNTIME", "nodejs");
  const dataDir = join(import.meta.dirname, "never-made");
  const agent = await openAgent({ dataDir });
  createHandler(agent, { authenticate: () => null });
  agent.chat();
  await agent.close();
  expect(existsSync(dataDir)).toBe(false);
});
