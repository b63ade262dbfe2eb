// A PostgreSQL server of our own, in a temporary folder.
import { execFile } from "node:child_process";
import { chmodSync, existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { reservePort } from "./ports.ts";

const DEBIAN_VERSIONS = "/usr/lib/postgresql";
const NOBODY = 65534;

const debianFolders = existsSync(DEBIAN_VERSIONS)
  ? readdirSync(DEBIAN_VERSIONS).map((name) => join(DEBIAN_VERSIONS, name, "bin"))
  : [];
const initdb = [...(process.env.PATH ?? "").split(delimiter), ...debianFolders]
  .map((folder) => join(folder, "initdb"))
  .find(existsSync);
// What is on PATH may be a link to just some of the programs.
const binaries = initdb && dirname(realpathSync(initdb));

/** In CI a missing server fails the tests that need one. Elsewhere they are skipped. */
export const hasPostgres = Boolean(binaries || process.env.CI);

export type PostgresServer = Awaited<ReturnType<typeof startPostgres>>;

/** `durable` leaves `fsync` on, as in production. */
export async function startPostgres({ durable = false } = {}) {
  if (!binaries) throw new Error("PostgreSQL is not installed: initdb is not on PATH.");
  const folder = mkdtempSync(join(tmpdir(), "saywhen-postgres-"));
  chmodSync(folder, 0o777);
  const data = join(folder, "data");
  const port = await reservePort();
  // PostgreSQL does not run as root.
  const account = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(binaries, program), args, { cwd: folder, ...account });
  const options = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=${durable}`;
  const log = join(folder, "log");
  const start = () =>
    run("pg_ctl", "--wait", "--pgdata", data, "--log", log, "--options", options, "start").catch((cause) => {
      // pg_ctl leaves the reason in the log.
      throw new Error(`PostgreSQL did not start:\n${readFileSync(log, "utf8").slice(-2000)}`, { cause });
    });
  const crash = () => run("pg_ctl", "--wait", "--pgdata", data, "--mode", "immediate", "stop");
  const pidFile = join(data, "postmaster.pid");

  await run(
    "initdb",
    "--pgdata",
    data,
    "--username=saywhen",
    "--auth=trust",
    "--encoding=UTF8",
    "--no-locale",
    "--no-sync",
  );
  await start();
  let made = 0;
  return {
    port,
    start,
    crash,
    pid: () => Number(readFileSync(pidFile, "utf8").split("\n")[0]),
    /** The URL of a new, empty database. */
    async newDatabase() {
      const name = `chats${++made}`;
      await run("createdb", "--host=127.0.0.1", `--port=${port}`, "--username=saywhen", name);
      return `postgres://saywhen@127.0.0.1:${port}/${name}`;
    },
    async close() {
      if (existsSync(pidFile)) await crash();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
