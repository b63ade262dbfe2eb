import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { testFiles } from "./tests/support/needs.ts";

export default defineConfig({
  resolve: { alias: [{ find: /^@\//, replacement: fileURLToPath(new URL("./", import.meta.url)) }] },
  test: {
    projects: [
      { extends: true, test: { name: "quick", include: testFiles("quick") } },
      { extends: true, test: { name: "slow", include: testFiles("slow") } },
    ],
    globalSetup: "tests/support/global-setup.ts",
    // Vitest would leave one core idle, which on a small machine is half of it.
    maxWorkers: Math.min(availableParallelism(), 8),
    // Half of an embedded database's start goes into optimising WebAssembly that a test is too short to gain from.
    execArgv: ["--wasm-tiering-budget=100000000"],
    // Tests wait for events, so these bound only a failure, and leave room for a loaded machine.
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000, interval: 20 } },
  },
});
