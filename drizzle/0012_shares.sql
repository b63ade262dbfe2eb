CREATE TABLE "shares" (
	"id" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"chat_id" text NOT NULL,
	"public" boolean NOT NULL,
	"title" text NOT NULL,
	"runs" json,
	"file_ids" json NOT NULL,
	"digest" text,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "shares" ADD CONSTRAINT "shares_chat_id_chats_id_fk" FOREIGN KEY ("chat_id") REFERENCES "public"."chats"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE UNIQUE INDEX "shares_by_content" ON "shares" USING btree ("chat_id","digest");--> statement-breakpoint
CREATE INDEX "shares_by_person" ON "shares" USING btree ("user_id");