import type { Database } from "../db/database.ts";
import type { User } from "../protocol/providers.ts";
import type { Settings } from "../settings/settings.ts";
import type { Cache } from "./cache.ts";
import type { Secret } from "./secret.ts";

/** What the parts of this folder share. */
export type Context = {
  settings: Settings;
  database: Database;
  cache: Cache;
  secret: Secret;
  onError(doing: string, error: unknown): void;
};

/** Whose key or session it is. That of someone who is suspended is kept, for the day when they are let back in. */
export type Holder = User & { suspended: boolean; sessionId?: string };
