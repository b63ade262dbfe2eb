CREATE TABLE "exposed_chats" (
	"chat_id" text PRIMARY KEY NOT NULL,
	"cause" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "memories" (
	"user_id" text NOT NULL,
	"id" text NOT NULL,
	"text" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"edited_at" timestamp (3) with time zone,
	"forgotten_in" text,
	"forgotten_by" text,
	CONSTRAINT "memories_user_id_id_pk" PRIMARY KEY("user_id","id")
);
--> statement-breakpoint
ALTER TABLE "preferences" ADD COLUMN "memory" boolean;--> statement-breakpoint
ALTER TABLE "preferences" ADD COLUMN "has_memories" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "exposed_chats" ADD CONSTRAINT "exposed_chats_chat_id_chats_id_fk" FOREIGN KEY ("chat_id") REFERENCES "public"."chats"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "memories" ADD CONSTRAINT "memories_forgotten_in_chats_id_fk" FOREIGN KEY ("forgotten_in") REFERENCES "public"."chats"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "memories_by_forgetting_chat" ON "memories" USING btree ("forgotten_in");