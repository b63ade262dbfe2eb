CREATE TABLE "project_blocks" (
	"project_id" text NOT NULL,
	"number" integer NOT NULL,
	"used" integer DEFAULT 0 NOT NULL,
	"version" integer DEFAULT 0 NOT NULL,
	"built" integer DEFAULT 0 NOT NULL,
	"passages" integer DEFAULT 0 NOT NULL,
	"words" integer DEFAULT 0 NOT NULL,
	CONSTRAINT "project_blocks_project_id_number_pk" PRIMARY KEY("project_id","number")
);
--> statement-breakpoint
CREATE TABLE "project_cuts" (
	"file_id" text PRIMARY KEY NOT NULL,
	"project_id" text NOT NULL,
	"first" integer,
	"count" integer,
	"done" boolean DEFAULT false NOT NULL,
	"reason" text
);
--> statement-breakpoint
CREATE TABLE "project_passages" (
	"project_id" text NOT NULL,
	"number" integer NOT NULL,
	"file_id" text NOT NULL,
	"page" integer,
	"text" text NOT NULL,
	CONSTRAINT "project_passages_project_id_number_pk" PRIMARY KEY("project_id","number")
);
--> statement-breakpoint
CREATE TABLE "project_terms" (
	"project_id" text NOT NULL,
	"bucket" integer NOT NULL,
	"block" integer NOT NULL,
	"counts" jsonb NOT NULL,
	"postings" jsonb NOT NULL,
	CONSTRAINT "project_terms_project_id_bucket_block_pk" PRIMARY KEY("project_id","bucket","block")
);
--> statement-breakpoint
CREATE TABLE "projects" (
	"id" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"name" text NOT NULL,
	"instructions" text,
	"options" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"origin" text,
	"indexing_until" timestamp (3) with time zone,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
DROP INDEX "files_unsent";--> statement-breakpoint
ALTER TABLE "chats" ADD COLUMN "archived" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "chats" ADD COLUMN "project_id" text;--> statement-breakpoint
ALTER TABLE "files" ADD COLUMN "project_id" text;--> statement-breakpoint
ALTER TABLE "project_blocks" ADD CONSTRAINT "project_blocks_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "project_cuts" ADD CONSTRAINT "project_cuts_file_id_files_id_fk" FOREIGN KEY ("file_id") REFERENCES "public"."files"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "project_cuts" ADD CONSTRAINT "project_cuts_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "project_passages" ADD CONSTRAINT "project_passages_file_id_files_id_fk" FOREIGN KEY ("file_id") REFERENCES "public"."files"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "project_terms" ADD CONSTRAINT "project_terms_block_fk" FOREIGN KEY ("project_id","block") REFERENCES "public"."project_blocks"("project_id","number") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "project_blocks_stale" ON "project_blocks" USING btree ("project_id") WHERE built < version;--> statement-breakpoint
CREATE INDEX "project_cuts_by_project" ON "project_cuts" USING btree ("project_id","first");--> statement-breakpoint
CREATE INDEX "project_cuts_waiting" ON "project_cuts" USING btree ("project_id") WHERE not done;--> statement-breakpoint
CREATE INDEX "project_passages_by_file" ON "project_passages" USING btree ("file_id");--> statement-breakpoint
CREATE INDEX "projects_by_user" ON "projects" USING btree ("user_id");--> statement-breakpoint
ALTER TABLE "chats" ADD CONSTRAINT "chats_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "files" ADD CONSTRAINT "files_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "chats_by_project" ON "chats" USING btree ("project_id","pinned","updated_at","id") WHERE project_id is not null;--> statement-breakpoint
CREATE UNIQUE INDEX "files_of_project" ON "files" USING btree ("project_id","name") WHERE project_id is not null;--> statement-breakpoint
CREATE INDEX "files_unsent" ON "files" USING btree ("created_at") WHERE chat_id is null and project_id is null;