ALTER TABLE "chats" ADD COLUMN "file_edits" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "file_events" integer[] DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE "files" ADD COLUMN "follows_branch" boolean DEFAULT false NOT NULL;