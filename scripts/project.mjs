// The scripts run before anything is installed, so they import only Node's own modules until they have seen to that.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = dirname(dirname(fileURLToPath(import.meta.url)));

/** @param {string} file */
export const readIfPresent = (file) => (existsSync(join(root, file)) ? readFileSync(join(root, file), "utf8") : "");

/**
 * Runs a program in the project's folder, and resolves to whether it succeeded. A signal to end reaches it too.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export async function succeeds(program, args, env = {}) {
  const child = spawn(program, args, {
    cwd: root,
    stdio: "inherit",
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", ...env },
    // There npm is a batch file.
    shell: process.platform === "win32" && program === "npm",
  });
  const end = () => child.kill();
  process.on("SIGTERM", end);
  const [code] = await once(child, "exit").catch(() => [1]);
  process.off("SIGTERM", end);
  return code === 0;
}

/**
 * @param {string} why
 * @returns {never}
 */
export function giveUp(why) {
  console.error(why);
  process.exit(1);
}

/**
 * The script behind an installed package's command.
 * @param {string} name
 * @param {string} command
 */
export function scriptOf(name, command) {
  const { bin } = JSON.parse(readIfPresent(`node_modules/${name}/package.json`));
  return join(root, "node_modules", name, bin[command] ?? bin);
}

/**
 * Runs an installed package's command, and gives up if it fails.
 * @param {string} name
 * @param {[string, ...string[]]} commandLine
 * @param {Record<string, string>} [env]
 */
export async function runTool(name, [command, ...args], env) {
  if (!(await succeeds(process.execPath, [scriptOf(name, command), ...args], env))) giveUp(`${command} failed.`);
}
