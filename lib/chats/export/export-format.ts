// Saywhen's own JSON. Within a version, fields are only ever added.
import { z } from "zod";
import { ExportedFile } from "../../files/exported-file.ts";
import { RunEvent } from "../../log/events.ts";
import { ChatOptions } from "../../protocol/chat-options.ts";
import { Id } from "../../protocol/requests.ts";
import { Moment } from "../import/lenient.ts";

export const EXPORT_VERSION = 1;

const text = z.string();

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
  files: z.array(ExportedFile),
});
export type ExportedChat = z.infer<typeof ExportedChat>;
