import type { Database } from "../db/database.ts";
import type { Settings } from "../settings/settings.ts";
import type { Cache } from "./cache.ts";
import type { Secret } from "./secret.ts";

/** What the parts of this folder share. */
export type Context = { settings: Settings; database: Database; cache: Cache; secret: Secret };
