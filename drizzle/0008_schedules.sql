CREATE TABLE "firings" (
	"id" text PRIMARY KEY NOT NULL,
	"schedule_id" text NOT NULL,
	"fired_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"retry_at" timestamp (3) with time zone NOT NULL,
	"outcome" json
);
--> statement-breakpoint
CREATE TABLE "schedules" (
	"id" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"text" text NOT NULL,
	"cron" text,
	"at" timestamp (3) with time zone,
	"time_zone" text NOT NULL,
	"project_id" text,
	"options" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"next_at" timestamp (3) with time zone,
	"paused_by" text,
	"failures" integer DEFAULT 0 NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "firings" ADD CONSTRAINT "firings_schedule_id_schedules_id_fk" FOREIGN KEY ("schedule_id") REFERENCES "public"."schedules"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "firings_by_schedule" ON "firings" USING btree ("schedule_id","fired_at");--> statement-breakpoint
CREATE UNIQUE INDEX "firings_one_open" ON "firings" USING btree ("schedule_id") WHERE outcome is null;--> statement-breakpoint
CREATE INDEX "schedules_by_user" ON "schedules" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "schedules_by_next" ON "schedules" USING btree ("next_at") WHERE next_at is not null;