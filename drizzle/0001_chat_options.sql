CREATE TABLE "deleted_chats" (
	"id" text NOT NULL,
	"user_id" text NOT NULL,
	"deleted_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "deleted_chats_id_user_id_pk" PRIMARY KEY("id","user_id")
);
--> statement-breakpoint
CREATE TABLE "early_stops" (
	"chat_id" text NOT NULL,
	"run_id" text NOT NULL,
	"user_id" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "early_stops_chat_id_run_id_user_id_pk" PRIMARY KEY("chat_id","run_id","user_id")
);
--> statement-breakpoint
ALTER TABLE "chats" ADD COLUMN "options" jsonb DEFAULT '{}'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "slot" text;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "left_at" timestamp (3) with time zone;--> statement-breakpoint
CREATE UNIQUE INDEX "runs_by_slot" ON "runs" USING btree ("slot") WHERE owner is not null;--> statement-breakpoint
UPDATE "chats" SET "options" = jsonb_strip_nulls(jsonb_build_object(
	'provider', "provider", 'model', "model", 'instructions', "instructions", 'onDisconnect', "on_disconnect",
	'allowedTools', "allowed_tools"::jsonb
));--> statement-breakpoint
ALTER TABLE "chats" DROP COLUMN "provider";--> statement-breakpoint
ALTER TABLE "chats" DROP COLUMN "model";--> statement-breakpoint
ALTER TABLE "chats" DROP COLUMN "instructions";--> statement-breakpoint
ALTER TABLE "chats" DROP COLUMN "on_disconnect";--> statement-breakpoint
ALTER TABLE "chats" DROP COLUMN "allowed_tools";
