// Servers that stand in front of the app or its database.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { packageRoot } from "../../lib/settings/package-root.ts";
import { reservePort } from "./ports.ts";

const NOBODY = 65534;

/** Debian keeps servers in /usr/sbin, which is only on root's PATH. */
const pathOf = (program: string) =>
  [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"].map((folder) => join(folder, program)).find(existsSync);

/** In CI a missing program fails the tests that need it. Elsewhere they are skipped. */
export const hasProgram = (program: string) => Boolean(pathOf(program) || process.env.CI);

async function accepts(port: number) {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect")
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

/** Runs a server. `configure` writes its files, and gives its arguments. */
export async function startProgram(program: string, configure: (folder: string, port: number) => string[]) {
  const path = pathOf(program);
  if (!path) throw new Error(`${program} is not installed.`);
  const folder = mkdtempSync(join(tmpdir(), `saywhen-${program}-`));
  chmodSync(folder, 0o777);
  const port = await reservePort();
  // PgBouncer does not run as root.
  const account = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  const child = spawn(path, configure(folder, port), { cwd: folder, stdio: ["ignore", "ignore", "pipe"], ...account });
  const exited = once(child, "exit");
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  async function close() {
    child.kill("SIGKILL");
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }
  while (!(await accepts(port))) {
    if (child.exitCode !== null) throw new Error(`${program} exited:\n${errors}`);
    await setTimeout(20);
  }
  return { port, close };
}

/** nginx with the manual's own configuration, as `adapt` changes it. It may write more files into `folder`. */
export function startNginx(adapt: (site: string, folder: string, port: number) => string) {
  const manual = readFileSync(join(packageRoot, "docs", "running.md"), "utf8");
  return startProgram("nginx", (folder, port) => {
    const site = adapt(/```nginx\n([^`]+)```/.exec(manual)![1]!, folder, port);
    const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${use};`);
    const settings = `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
      http { access_log off; ${temporary.join(" ")} ${site} }`;
    writeFileSync(join(folder, "nginx.conf"), settings);
    return ["-p", folder, "-e", "stderr", "-c", "nginx.conf"];
  });
}
