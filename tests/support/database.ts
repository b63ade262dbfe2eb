import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Database } from "../../lib/db/database.ts";
import { type DatabaseSettings, openDatabase } from "../../lib/db/open-database.ts";
import { packageRoot } from "../../lib/settings/package-root.ts";
import { hasPostgres, startPostgres } from "./postgres.ts";

export const DATABASES: Database["kind"][] = hasPostgres ? ["embedded", "server"] : ["embedded"];

/** An initialised database with no tables. Making one takes seconds, and copying it does not. */
async function emptyEmbeddedDatabase() {
  const modules = join(packageRoot, "node_modules");
  const { version } = JSON.parse(readFileSync(join(modules, "@electric-sql/pglite/package.json"), "utf8"));
  const template = join(modules, ".cache", `empty-pglite-${version}`);
  if (existsSync(template)) return template;
  mkdirSync(join(modules, ".cache"), { recursive: true });
  const unfinished = mkdtempSync(`${template}-`);
  const { PGlite } = await import("@electric-sql/pglite");
  await (await PGlite.create(unfinished)).close();
  try {
    renameSync(unfinished, template);
  } catch {
    rmSync(unfinished, { recursive: true }); // Another test file was quicker.
  }
  return template;
}

/** A temporary `SAYWHEN_DATA_DIR` that opens quickly. The caller removes it. */
export async function newDataDir() {
  const dataDir = mkdtempSync(join(tmpdir(), "saywhen-data-"));
  cpSync(await emptyEmbeddedDatabase(), join(dataDir, "database"), { recursive: true });
  return dataDir;
}

/** Listening begins in the background, and in order: who hears a later channel hears the earlier ones too. */
export const untilListening = (database: Database) => new Promise((resolve) => database.listen("probe", resolve));

/** A new, migrated database. Closing it removes it. With `settings`, a replica can open a server's too. */
export async function openTestDatabase(kind: Database["kind"]): Promise<Database & { settings: DatabaseSettings }> {
  const server = kind === "server" ? await startPostgres() : undefined;
  const dataDir = server ? mkdtempSync(join(tmpdir(), "saywhen-data-")) : await newDataDir();
  const settings = { databaseUrl: await server?.newDatabase(), dataDir, leaseSeconds: 15 };
  const database = await openDatabase(settings);
  return {
    ...database,
    settings,
    async close() {
      await database.close();
      await server?.close();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
