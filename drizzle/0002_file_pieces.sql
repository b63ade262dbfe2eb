CREATE TABLE "file_pieces" (
	"file_id" text NOT NULL,
	"part" text NOT NULL,
	"start" integer NOT NULL,
	"data" "bytea" NOT NULL,
	CONSTRAINT "file_pieces_file_id_part_start_pk" PRIMARY KEY("file_id","part","start")
);
--> statement-breakpoint
ALTER TABLE "files" ALTER COLUMN "data" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "files" ADD COLUMN "warning" text;--> statement-breakpoint
ALTER TABLE "files" ADD COLUMN "pictures" jsonb;--> statement-breakpoint
ALTER TABLE "file_pieces" ADD CONSTRAINT "file_pieces_file_id_files_id_fk" FOREIGN KEY ("file_id") REFERENCES "public"."files"("id") ON DELETE cascade ON UPDATE no action;