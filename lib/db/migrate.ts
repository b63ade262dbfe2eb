import { join } from "node:path";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { packageRoot } from "../settings/package-root.ts";
import type { Driver } from "./driver.ts";

/** Any number, as long as every release uses the same. */
const MIGRATION_LOCK = 7_294_361;

/**
 * All pending migrations, in one transaction under one lock. So replicas may start together, and a kill leaves
 * nothing half done. Drizzle's own migrator takes no lock, and would write to a newer release's database.
 */
export async function migrate(driver: Driver, migrationsFolder = join(packageRoot, "drizzle")): Promise<void> {
  const migrations = readMigrationFiles({ migrationsFolder });
  await driver.transaction(async (query) => {
    const run = (statement: string, ...parameters: unknown[]): Promise<unknown[]> =>
      query(statement, parameters, "arrays");
    await run(`select pg_advisory_xact_lock(${MIGRATION_LOCK})`);
    await run(
      "create table if not exists migrations (number integer primary key, applied_at timestamptz not null default now())",
    );
    const [[applied]] = (await run("select coalesce(max(number) + 1, 0) from migrations")) as [[number]];
    if (applied > migrations.length) {
      throw new Error(
        `This database is from a newer release of Saywhen: it has ${applied} migrations, and this release knows ` +
          `${migrations.length}. It was left untouched. Upgrade Saywhen.`,
      );
    }
    for (const [number, migration] of [...migrations.entries()].slice(applied)) {
      for (const statement of migration.sql) await run(statement);
      await run("insert into migrations (number) values ($1)", number);
    }
  });
}
