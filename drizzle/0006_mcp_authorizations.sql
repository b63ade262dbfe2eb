CREATE TABLE "mcp_authorization_requests" (
	"state_hash" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"server" text NOT NULL,
	"fingerprint" text NOT NULL,
	"sealed" text NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "mcp_authorizations" (
	"id" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"server" text NOT NULL,
	"fingerprint" text NOT NULL,
	"sealed" text NOT NULL,
	"standing" text NOT NULL,
	"missing_scope" text,
	"refreshing_until" timestamp (3) with time zone
);
--> statement-breakpoint
CREATE UNIQUE INDEX "mcp_authorizations_by_user" ON "mcp_authorizations" USING btree ("user_id","server");