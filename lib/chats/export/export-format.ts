// Saywhen's own JSON. Within a version, fields are only ever added.
import { z } from "zod";
import { RunEvent } from "../../log/events.ts";
import { ChatOptions } from "../../protocol/chat-options.ts";
import { Id } from "../../protocol/requests.ts";
import { Moment } from "../import/lenient.ts";

export const EXPORT_VERSION = 1;

const text = z.string();

const File = z.object({ id: text, name: text, base64: text }).and(
  // A file is served under its media type, so an export cannot name just any.
  z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("image"), mediaType: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]) }),
    z.object({ kind: z.literal("pdf"), mediaType: z.literal("application/pdf"), extracted: text }),
    z.object({ kind: z.literal("binary"), mediaType: z.literal("application/octet-stream") }),
    z.object({
      kind: z.literal("text"),
      mediaType: z.literal("text/plain"),
      encoding: z.enum(["utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be", "windows-1252"]),
    }),
  ]),
);

export const ExportedChat = z.object({
  id: Id,
  /** Stays the same through any number of exports and imports. */
  origin: z.string().regex(/^[!-~]{1,300}$/),
  title: text,
  titled: z.boolean(),
  pinned: z.boolean(),
  options: ChatOptions,
  createdAt: Moment,
  updatedAt: Moment,
  /** The last run of the selected branch. */
  head: Id.optional(),
  runs: z.array(z.object({ id: Id, parent: Id.optional(), at: Moment, events: z.array(RunEvent) })),
  /** Oldest first. */
  files: z.array(File),
});
export type ExportedChat = z.infer<typeof ExportedChat>;
