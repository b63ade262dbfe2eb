// Saywhen's own JSON. Within a version, fields are only ever added.
import { z } from "zod";
import { ExportedFile } from "../../files/exported-file.ts";
import { RunEvent } from "../../log/events.ts";
import { PreferencesBody } from "../../protocol/accounts.ts";
import { ChatOptions } from "../../protocol/chat-options.ts";
import { Id } from "../../protocol/ids.ts";
import { Moment } from "../import/lenient.ts";

export const EXPORT_VERSION = 1;

const text = z.string();

/** Which provider is meant, on any server. See `provider-marks.ts`. */
export const providerMark = z
  .string()
  .regex(/^\w{1,64}$/)
  .optional();

/** Only in an export of everything, where it stands before `chats`. */
export const ExportedPreferences = PreferencesBody.extend({ providerMark });
export type ExportedPreferences = z.infer<typeof ExportedPreferences>;

export const ExportedChat = z.object({
  id: Id,
  /** Stays the same through any number of exports and imports. */
  origin: z.string().regex(/^[!-~]{1,300}$/),
  title: text,
  titled: z.boolean(),
  pinned: z.boolean(),
  archived: z.boolean().optional(),
  projectId: Id.optional(),
  options: ChatOptions,
  providerMark,
  createdAt: Moment,
  updatedAt: Moment,
  /** The last run of the selected branch. */
  head: Id.optional(),
  runs: z.array(
    z.object({ id: Id, parent: Id.optional(), at: Moment, leftAt: Moment.optional(), events: z.array(RunEvent) }),
  ),
  /** Oldest first. */
  files: z.array(ExportedFile),
});
export type ExportedChat = z.infer<typeof ExportedChat>;
