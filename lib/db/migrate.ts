import { join } from "node:path";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { packageRoot } from "../settings/package-root.ts";
import type { Driver, Query } from "./driver.ts";

/** The statements of each migration, oldest first. A database's level is how many of them it has had. */
export type Migrations = string[][];

/** Any number, as long as every release uses the same. */
const MIGRATION_LOCK = 7_294_361;

export function readMigrations(): Migrations {
  return readMigrationFiles({ migrationsFolder: join(packageRoot, "drizzle") }).map(({ sql }) => sql);
}

/** Until the end of the transaction. */
export async function lockSchema(query: Query): Promise<void> {
  await query(`select pg_advisory_xact_lock(${MIGRATION_LOCK})`, [], "arrays");
}

/** Refuses a database that has had more than `migrations`. It writes nothing. */
export async function levelOf(query: Query, migrations: Migrations): Promise<number> {
  // Not `to_regclass`, whose cache may predate what another replica committed while this one waited for the lock.
  const ledger = "select from pg_tables where tablename = 'migrations' and schemaname = any(current_schemas(false))";
  if ((await query(ledger, [], "arrays")).length === 0) return 0;
  const [[level]] = (await query("select coalesce(max(number) + 1, 0) from migrations", [], "arrays")) as [[number]];
  if (level <= migrations.length) return level;
  throw new Error(
    `This database is from a newer release of Saywhen: it has ${level} migrations, and this release knows ` +
      `${migrations.length}. It was left untouched. Upgrade Saywhen.`,
  );
}

/** Those that the database has not had yet. The caller's transaction holds `lockSchema`. */
export async function applyMigrations(query: Query, migrations: Migrations): Promise<void> {
  const run = (statement: string, ...parameters: unknown[]): Promise<unknown[]> =>
    query(statement, parameters, "arrays");
  await run(
    "create table if not exists migrations (number integer primary key, applied_at timestamptz not null default now())",
  );
  for (const [number, statements] of [...migrations.entries()].slice(await levelOf(query, migrations))) {
    for (const statement of statements) await run(statement);
    await run("insert into migrations (number) values ($1)", number);
  }
}

/**
 * All pending migrations, in one transaction under one lock. So replicas may start together, and a kill leaves
 * nothing half done. Drizzle's own migrator takes no lock, and would write to a newer release's database.
 */
export async function migrate(driver: Driver, migrations = readMigrations()): Promise<void> {
  await driver.transaction(async (query) => {
    await lockSchema(query);
    await applyMigrations(query, migrations);
  });
}
