import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { onTestFinished } from "vitest";
import type { Environment } from "../../lib/settings/variables.ts";
import { cleanEnvironment } from "./app.ts";

/** Runs a program for the length of a test, and gathers what it prints. Its input stays open. */
export function runProgram([program, ...args]: string[], { cwd = tmpdir(), env = {} as Environment } = {}) {
  const child = spawn(program!, args, { cwd, env: { ...cleanEnvironment(), ...env } as NodeJS.ProcessEnv });
  onTestFinished(() => void child.kill("SIGKILL"));
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      printed[name] += text;
    });
  }
  return { child, printed, ended: once(child, "close").then(([code]) => ({ code, ...printed })) };
}
