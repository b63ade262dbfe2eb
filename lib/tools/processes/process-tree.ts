import { type ChildProcess, type ChildProcessWithoutNullStreams, execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { atMost } from "../../util/at-most.ts";
import { harmlessEnvironment } from "./environment.ts";
import { livingGroups } from "./process-table.ts";

export type ProcessTree = {
  child: ChildProcessWithoutNullStreams;
  /** The first process has ended and its output is read. Rejects if it could not be started. */
  exited: Promise<{ code: number | null; signal: NodeJS.Signals | null }>;
  /** Closes its input if that is open, then sends SIGTERM to all of it, then SIGKILL. Each has `graceMs` to work. */
  end(graceMs: number): Promise<void>;
};

type Options = { env?: Record<string, string>; cwd?: string; shell?: string | true };

const WINDOWS = process.platform === "win32";
const DRAIN_MS = 200;

/** Waits for its input to close, which the system does for us however this process dies, `kill -9` included. */
const WATCHDOG = 'read _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';

function startWatchdog(group: number): ChildProcess {
  const env = harmlessEnvironment() as NodeJS.ProcessEnv;
  const args = ["-c", WATCHDOG, "saywhen-watchdog", String(group)];
  return spawn("/bin/sh", args, { detached: true, env, stdio: ["pipe", "ignore", "ignore"] }).on("error", () => {});
}

function signalGroups(groups: number[], signal: NodeJS.Signals): void {
  for (const group of groups) {
    try {
      process.kill(-group, signal);
    } catch {
      // It has ended by itself.
    }
  }
}

async function endGroups(known: number[], graceMs: number): Promise<void> {
  let groups = await livingGroups(known);
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    signalGroups(groups, signal);
    const deadline = Date.now() + graceMs;
    while (groups.length > 0 && Date.now() < deadline) {
      await sleep(25);
      groups = await livingGroups(groups);
    }
  }
}

function endOnWindows(pid: number): Promise<void> {
  return new Promise((resolve) => execFile("taskkill", ["/pid", String(pid), "/T", "/F"], () => resolve()));
}

/** Starts a program in a process group of its own, with none of this process's secrets. Always call `end`. */
export function startTree(command: string, args: string[], options: Options): ProcessTree {
  const env = { ...harmlessEnvironment(), ...options.env } as NodeJS.ProcessEnv;
  const spawned = spawn(command, args, { ...options, env, detached: !WINDOWS, windowsHide: true });
  const child = spawned as ChildProcessWithoutNullStreams;
  const { pid } = child;
  const watchdog = pid && !WINDOWS ? startWatchdog(pid) : undefined;
  const closed = new Promise((resolve) => child.once("close", resolve));
  const exited: ProcessTree["exited"] = new Promise((resolve, reject) => {
    child.on("error", reject);
    // A child that it left behind can hold the pipes open for ever.
    child.once("exit", (code, signal) => atMost(DRAIN_MS, closed).then(() => resolve({ code, signal })));
  });
  // Writing to a program that has ended fails; `exited` reports that better.
  child.stdin.on("error", () => {});

  async function end(graceMs: number): Promise<void> {
    if (pid && WINDOWS) await endOnWindows(pid);
    else if (pid) {
      // Look first: once a parent is dead, nothing leads to a child that has left its session.
      const groups = await livingGroups([pid]);
      if (child.stdin.writable) {
        child.stdin.end();
        await atMost(graceMs, exited).catch(() => {});
      }
      await endGroups(groups, graceMs);
    }
    watchdog?.kill("SIGKILL");
    for (const stream of child.stdio) stream?.destroy();
  }

  let ending: Promise<void> | undefined;
  return { child, exited, end: (graceMs) => (ending ??= end(graceMs)) };
}
