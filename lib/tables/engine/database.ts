import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { type DuckDBConnection, DuckDBInstance, quotedString } from "@duckdb/node-api";
import { LIMITS } from "./jobs.ts";

/** A new, empty database that can reach these paths and nothing else, and is gone when `work` is done. */
export async function withDatabase<T>(paths: string[], work: (connection: DuckDBConnection) => Promise<T>): Promise<T> {
  const overflow = resolve(randomUUID());
  const instance = await DuckDBInstance.create(":memory:", {
    threads: String(Math.min(4, availableParallelism())),
    memory_limit: `${LIMITS.queryMegabytes}MiB`,
    temp_directory: overflow,
    max_temp_directory_size: `${LIMITS.diskMegabytes}MiB`,
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    allow_community_extensions: "false",
    allow_persistent_secrets: "false",
  });
  const connection = await instance.connect();
  try {
    await connection.run(`
      set allowed_paths = [${paths.map(quotedString).join(", ")}];
      set enable_external_access = false;
      set lock_configuration = true`);
    return await work(connection);
  } finally {
    connection.closeSync();
    instance.closeSync();
    await rm(overflow, { recursive: true, force: true });
  }
}
