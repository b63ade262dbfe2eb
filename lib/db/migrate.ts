import { join } from "node:path";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { packageRoot } from "../settings/package-root.ts";
import { type Driver, type Query, quoted } from "./driver.ts";

/** The statements of each migration, oldest first. A database's level is how many of them it has had. */
export type Migrations = string[][];

/** Any number, as long as every release uses the same. */
const MIGRATION_LOCK = 7_294_361;
/** A table that exists already, and a `migrations` without our columns. */
const NAME_CLASHES = ["42P07", "42703"];

export function readMigrations(): Migrations {
  const files = readMigrationFiles({ migrationsFolder: join(packageRoot, "drizzle") });
  // Drizzle Kit writes `"public".` before some names. Without it they are in whichever schema Saywhen uses.
  return files.map(({ sql }) => sql.map((statement) => statement.replaceAll('"public".', "")));
}

/** Until the end of the transaction. Makes the schema if it is not there. */
export async function lockSchema(query: Query, schema: string | undefined): Promise<void> {
  await query(`select pg_advisory_xact_lock(${MIGRATION_LOCK})`, [], "arrays");
  // Not `if not exists`, which needs the right to make schemas even when there is nothing to make.
  if (!schema || (await query("select from pg_namespace where nspname = $1", [schema], "arrays")).length > 0) return;
  await query(`create schema ${quoted(schema)}`, [], "arrays");
}

/** Refuses a database that has had more than `migrations`. It writes nothing. */
export async function levelOf(query: Query, migrations: Migrations): Promise<number> {
  // Not `to_regclass`, whose cache may predate what another replica committed while this one waited for the lock.
  const ledger = "select from pg_tables where tablename = 'migrations' and schemaname = current_schema()";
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

/** The names of Saywhen's own tables. Another app's may share their schema. */
export const tablesMadeBy = (migrations: Migrations): string[] =>
  migrations.flat().flatMap((statement) => /^\s*create table "?(\w+)/im.exec(statement)?.[1] ?? []);

/** Drops the tables that `migrations` make, with their rows. */
export async function undoMigrations(query: Query, migrations: Migrations): Promise<void> {
  const tables = tablesMadeBy(migrations).map(quoted);
  await query(`drop table if exists ${["migrations", ...tables].join(", ")}`, [], "arrays");
}

/**
 * All pending migrations, in one transaction under one lock. So replicas may start together, and a kill leaves
 * nothing half done. Drizzle's own migrator takes no lock, and would write to a newer release's database.
 */
export async function migrate(driver: Driver, migrations = readMigrations()): Promise<void> {
  await driver.transaction(async (query) => {
    await lockSchema(query, driver.schema);
    await applyMigrations(query, migrations).catch((error: NodeJS.ErrnoException) => {
      if (!NAME_CLASHES.includes(error.code ?? "")) throw error;
      throw new Error(
        `Another app's table has the name of one of Saywhen's (${error.message}). Nothing was changed. ` +
          "Give Saywhen a schema of its own with SAYWHEN_DATABASE_SCHEMA, or with `databaseSchema` in a program.",
      );
    });
  });
}
