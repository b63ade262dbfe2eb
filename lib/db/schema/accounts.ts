import { boolean, index, integer, json, numeric, pgTable, primaryKey, text, timestamp } from "drizzle-orm/pg-core";
import type { ModelChoice, OnDisconnect } from "../../protocol/messages.ts";
import type { ProviderApi } from "../../protocol/providers.ts";
import type { Limits } from "../../protocol/spending.ts";

const moment = (name: string) => timestamp(name, { withTimezone: true, precision: 3 });
const createdAt = () => moment("created_at").notNull().defaultNow();
const updatedAt = () => moment("updated_at").notNull().defaultNow();
const owner = () =>
  text("user_id")
    .notNull()
    .references(() => users.id, { onDelete: "cascade" });

// The first four tables have the shape that Better Auth expects, columns that we never fill included.

export const users = pgTable("users", {
  /** The first account's is `LOCAL_USER`. */
  id: text("id").primaryKey(),
  name: text("name").notNull(),
  email: text("email").notNull().unique(),
  emailVerified: boolean("email_verified").notNull().default(false),
  image: text("image"),
  admin: boolean("admin").notNull().default(false),
  suspended: boolean("suspended").notNull().default(false),
  /** An administrator stands behind the address, so the next person whom SSO verifies at it gets this account. */
  ssoMayJoin: boolean("sso_may_join").notNull().default(false),
  limits: json("limits").$type<Limits>().notNull().default({}),
  createdAt: createdAt(),
  updatedAt: updatedAt(),
});

export const sessions = pgTable(
  "sessions",
  {
    id: text("id").primaryKey(),
    userId: owner(),
    token: text("token").notNull().unique(),
    expiresAt: moment("expires_at").notNull(),
    ipAddress: text("ip_address"),
    userAgent: text("user_agent"),
    createdAt: createdAt(),
    updatedAt: updatedAt(),
  },
  (session) => [index("sessions_by_user").on(session.userId)],
);

/** Better Auth calls this an account: one way in which a user signs in. */
export const credentials = pgTable(
  "credentials",
  {
    id: text("id").primaryKey(),
    userId: owner(),
    accountId: text("account_id").notNull(),
    providerId: text("provider_id").notNull(),
    password: text("password"),
    accessToken: text("access_token"),
    refreshToken: text("refresh_token"),
    idToken: text("id_token"),
    accessTokenExpiresAt: moment("access_token_expires_at"),
    refreshTokenExpiresAt: moment("refresh_token_expires_at"),
    scope: text("scope"),
    createdAt: createdAt(),
    updatedAt: updatedAt(),
  },
  (credential) => [index("credentials_by_user").on(credential.userId)],
);

export const verifications = pgTable(
  "verifications",
  {
    id: text("id").primaryKey(),
    identifier: text("identifier").notNull(),
    value: text("value").notNull(),
    expiresAt: moment("expires_at").notNull(),
    createdAt: createdAt(),
    updatedAt: updatedAt(),
  },
  (verification) => [index("verifications_by_identifier").on(verification.identifier)],
);

export const apiKeys = pgTable(
  "api_keys",
  {
    id: text("id").primaryKey(),
    userId: owner(),
    name: text("name").notNull(),
    hash: text("hash").notNull().unique(),
    /** The key's last characters, by which its owner can tell it from others. */
    ending: text("ending").notNull(),
    createdAt: createdAt(),
    usedAt: moment("used_at"),
  },
  (key) => [index("api_keys_by_user").on(key.userId)],
);

/** One that was used or revoked stays, so that its link can say so. */
export const invitations = pgTable("invitations", {
  id: text("id").primaryKey(),
  hash: text("hash").notNull().unique(),
  email: text("email").notNull(),
  expiresAt: moment("expires_at").notNull(),
  revoked: boolean("revoked").notNull().default(false),
  /** The account that was made with it. */
  userId: text("user_id").references(() => users.id, { onDelete: "cascade" }),
});

export const signInAttempts = pgTable("sign_in_attempts", {
  address: text("address").primaryKey(),
  count: integer("count").notNull(),
  until: moment("until").notNull(),
});

/** No foreign key: `LOCAL_USER` has preferences before there is any account. */
export const preferences = pgTable("preferences", {
  userId: text("user_id").primaryKey(),
  instructions: text("instructions"),
  onDisconnect: text("on_disconnect").$type<OnDisconnect>(),
  defaultModel: json("default_model").$type<ModelChoice>(),
  maxCost: numeric("max_cost", { mode: "number" }),
  memory: boolean("memory"),
  /** Read with the preferences, so that a person without memories costs a turn no query for them. */
  hasMemories: boolean("has_memories").notNull().default(false),
});

export const providers = pgTable("providers", {
  id: text("id").primaryKey(),
  name: text("name").notNull(),
  baseUrl: text("base_url").notNull(),
  sealedKey: text("sealed_key"),
  api: text("api").$type<ProviderApi>(),
  defaultModel: text("default_model"),
  createdAt: createdAt(),
});

/** No foreign key: the environment's provider has no row. */
export const contextWindows = pgTable(
  "context_windows",
  {
    provider: text("provider").notNull(),
    model: text("model").notNull(),
    tokens: integer("tokens").notNull(),
  },
  (window) => [primaryKey({ columns: [window.provider, window.model] })],
);
