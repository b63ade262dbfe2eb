import { expect, test, vi } from "vitest";
import { shell } from "../../lib/tools/built-in/shell.ts";
import { eventually } from "../support/mcp-lab.ts";
import { begin, isAlive, outputOf } from "./support.ts";

const run = (command) => outputOf(shell, { command });

test("a command gives both of its outputs and its exit code, and waits for no input", async () => {
  expect(await run("cat; echo é")).toBe("é\n");
  expect(await run("echo bad >&2; exit 7")).toBe("bad\n\n[Exit code 7]");
});

test("it inherits no secrets", async () => {
  vi.stubEnv("ANY_NAME_AT_ALL", "hush");
  expect(await run('echo "[$ANY_NAME_AT_ALL]"')).toBe("[]\n");
  vi.unstubAllEnvs();
});

test("a flood of output keeps its start and its end", async () => {
  const output = await run("seq 1 500000");
  expect(output).toMatch(/^1\n2\n.*characters are left out here.*\n500000\n$/s);
  expect(output.length).toBeLessThan(41_000);
});

test("Stop ends children that ignore SIGTERM, or have left for a session of their own", async () => {
  const inNewSession = `console.log(require("child_process").spawn("sleep", ["60"], { detached: true }).pid)`;
  const call = begin(shell, {
    command: `sh -c 'trap "" TERM; echo $$; exec sleep 60' & "${process.execPath}" -e '${inNewSession}' & wait`,
  });
  const pids = (await eventually("both were running", () => call.printed.match(/^(\d+)\n(\d+)\n/)))
    .slice(1)
    .map(Number);
  expect(pids.map(isAlive)).toEqual([true, true]);
  call.stop();
  await expect(call.result).rejects.toThrow("Stopped");
  await expect.poll(() => pids.map(isAlive)).toEqual([false, false]);
});

test("what a finished command left in the background ends with it", async () => {
  const pid = Number(await run("sleep 60 & echo $!"));
  expect(pid).toBeGreaterThan(0);
  await expect.poll(() => isAlive(pid)).toBe(false);
});
