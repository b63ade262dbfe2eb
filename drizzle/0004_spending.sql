CREATE TABLE "ledger" (
	"id" uuid PRIMARY KEY NOT NULL,
	"payer_id" text NOT NULL,
	"day" date NOT NULL,
	"provider" text NOT NULL,
	"model" text NOT NULL,
	"chat_id" text,
	"purpose" text NOT NULL,
	"sent_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"input_tokens" numeric NOT NULL,
	"cached_input_tokens" numeric NOT NULL,
	"output_tokens" numeric NOT NULL,
	"reasoning_tokens" numeric NOT NULL,
	"usd" numeric,
	"estimated" boolean NOT NULL,
	"refused" boolean NOT NULL,
	"revision" integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE "ledger_days" (
	"payer_id" text NOT NULL,
	"day" date NOT NULL,
	"provider" text NOT NULL,
	"model" text NOT NULL,
	"requests" integer NOT NULL,
	"unpriced_requests" integer NOT NULL,
	"estimated_requests" integer NOT NULL,
	"input_tokens" numeric NOT NULL,
	"cached_input_tokens" numeric NOT NULL,
	"output_tokens" numeric NOT NULL,
	"reasoning_tokens" numeric NOT NULL,
	"usd" numeric NOT NULL,
	CONSTRAINT "ledger_days_payer_id_day_provider_model_pk" PRIMARY KEY("payer_id","day","provider","model")
);
--> statement-breakpoint
CREATE TABLE "prices" (
	"provider" text NOT NULL,
	"model" text NOT NULL,
	"input" numeric NOT NULL,
	"output" numeric NOT NULL,
	"cached_input" numeric,
	"cache_write" numeric,
	CONSTRAINT "prices_provider_model_pk" PRIMARY KEY("provider","model")
);
--> statement-breakpoint
ALTER TABLE "preferences" ADD COLUMN "max_cost" numeric;--> statement-breakpoint
ALTER TABLE "users" ADD COLUMN "limits" json DEFAULT '{}'::json NOT NULL;--> statement-breakpoint
CREATE INDEX "ledger_by_chat" ON "ledger" USING btree ("chat_id");--> statement-breakpoint
CREATE INDEX "ledger_days_by_day" ON "ledger_days" USING btree ("day");