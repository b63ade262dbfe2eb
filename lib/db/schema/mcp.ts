import { pgTable, text, timestamp, uniqueIndex } from "drizzle-orm/pg-core";
import type { Standing } from "../../protocol/mcp-authorizations.ts";

const moment = (name: string) => timestamp(name, { withTimezone: true, precision: 3 });

/** No foreign key: with accounts off, the one person has no row. */
const personAndServer = () => ({
  userId: text("user_id").notNull(),
  server: text("server").notNull(),
  /** Of the server's address. What was given for one address is never sent to another. */
  fingerprint: text("fingerprint").notNull(),
  sealed: text("sealed").notNull(),
});

/** A person's tokens for an MCP server. */
export const mcpAuthorizations = pgTable(
  "mcp_authorizations",
  {
    /** New each time that they connect. */
    id: text("id").primaryKey(),
    ...personAndServer(),
    standing: text("standing").$type<Standing>().notNull(),
    /** What the server has asked for beyond the scope that was granted. */
    missingScope: text("missing_scope"),
    /** Until then, one replica has the sole right to spend the refresh token. */
    refreshingUntil: moment("refreshing_until"),
  },
  (row) => [uniqueIndex("mcp_authorizations_by_user").on(row.userId, row.server)],
);

/** Someone was sent to an authorization server, and has not come back yet. */
export const mcpAuthorizationRequests = pgTable("mcp_authorization_requests", {
  stateHash: text("state_hash").primaryKey(),
  ...personAndServer(),
  expiresAt: moment("expires_at").notNull(),
});
