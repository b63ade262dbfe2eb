import { drizzle } from "drizzle-orm/pg-proxy";
import { messageOf, Refusal } from "../protocol/errors.ts";
import type { Settings } from "../settings/settings.ts";
import type { Database, Orm, Parameter } from "./database.ts";
import type { Driver, Query } from "./driver.ts";
import { DISK_FULL, isOutage } from "./errors.ts";
import { migrate } from "./migrate.ts";

export type DatabaseSettings = Pick<Settings, "databaseUrl" | "databaseSchema" | "dataDir" | "leaseSeconds">;

const HEALTH_TIMEOUT_MS = 3000;

function ormOver(query: Query): Orm {
  return drizzle(async (statement, parameters, method) => ({
    rows: await query(statement, parameters, method === "all" ? "arrays" : "objects"),
  }));
}

/** The database as it is, without migrating it. */
export async function openDriver(settings: DatabaseSettings): Promise<Driver> {
  const { databaseUrl, databaseSchema, dataDir, leaseSeconds } = settings;
  if (!databaseUrl) return (await import("./embedded-driver.ts")).openEmbeddedDriver(dataDir, databaseSchema);
  const { openServerDriver } = await import("./server-driver.ts");
  return openServerDriver(databaseUrl, leaseSeconds, databaseSchema).catch((error: unknown) => {
    const why = messageOf(error) || (error as NodeJS.ErrnoException).code;
    throw new Error(`The PostgreSQL server that DATABASE_URL names cannot be used: ${why}`);
  });
}

function inTime(answer: Promise<boolean>, otherwise: boolean): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, HEALTH_TIMEOUT_MS, otherwise);
    answer.then(resolve, () => resolve(otherwise)).finally(() => clearTimeout(timer));
  });
}

/** Opens the server that the settings name, or else the embedded database, and brings its schema up to date. */
export async function openDatabase(settings: DatabaseSettings): Promise<Database> {
  const driver = await openDriver(settings);
  await migrate(driver).catch(async (error: unknown) => {
    await driver.close();
    throw error;
  });
  const { kind, prepared, listen, notify, close } = driver;

  async function requireRoom(bytes = 0): Promise<void> {
    if (!(await inTime(driver.hasRoom(bytes), true))) throw new Refusal("unavailable", DISK_FULL);
  }

  function ifRoom<Row extends unknown[]>(statement: string, parameters: Parameter[], bytes: number): Promise<Row[]> {
    if (!driver.preparedIfRoom) return requireRoom(bytes).then(() => prepared<Row>(statement, parameters));
    return driver.preparedIfRoom<Row>(statement, parameters, bytes).catch(async (error: unknown) => {
      // A database that the full disk has stopped cannot say so itself.
      if (isOutage(error)) await requireRoom(bytes);
      throw error;
    });
  }

  return {
    kind,
    orm: ormOver(driver.query),
    transaction: (work) => driver.transaction((query) => work(ormOver(query))),
    prepared: (statement, parameters, roomFor) =>
      roomFor === undefined ? prepared(statement, parameters) : ifRoom(statement, parameters, roomFor),
    listen,
    notify,
    isReachable: () => inTime(prepared("select $1::int", [1]).then(Boolean), false),
    requireRoom,
    close,
  };
}
