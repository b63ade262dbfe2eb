import { z } from "zod";
import { OptionChanges } from "./chat-options.ts";
import { LONGEST_QUERY, LONGEST_TITLE } from "./chats.ts";
import { Id } from "./ids.ts";

const NOT_A_CURSOR = "expected the `cursor` of the page before";

export const ListQuery = z.object({
  cursor: z
    .string()
    .regex(/^[01]_\d{1,15}_[\w.:@~-]{1,128}$/, NOT_A_CURSOR)
    .optional(),
  archived: z.stringbool().default(false).describe("The archived chats, in place of the others."),
  projectId: Id.optional().describe("Only the chats of this project."),
});
export type ListQuery = Partial<z.infer<typeof ListQuery>>;

export const SearchQuery = z.object({
  q: z.string().max(LONGEST_QUERY).describe("Words that a message must all hold. The last may be unfinished."),
  cursor: z
    .string()
    .regex(/^\d{1,15}_\d{1,15}(_\d{1,7})?$/, NOT_A_CURSOR)
    .optional(),
});

/** A field that is absent stays as it is, and `null` clears one. */
export const ChatChanges = z.strictObject({
  title: z.string().trim().min(1).max(LONGEST_TITLE).optional(),
  pinned: z.boolean().optional(),
  archived: z.boolean().optional(),
  projectId: Id.nullish().describe("A chat that has no messages yet also takes the project's model and options."),
  ...OptionChanges.shape,
});
export type ChatChanges = z.infer<typeof ChatChanges>;

export const ExportQuery = z.object({ format: z.enum(["markdown", "json"]).default("json") });
export const UploadQuery = z.object({ name: z.string().optional() });
export const DownloadQuery = z.object({
  download: z.stringbool().default(false),
  text: z.stringbool().default(false).describe("Of a PDF or a document: the text that the model reads."),
});
export const FileNameQuery = z.object({ name: z.string().trim().min(1) });
export const SaveFileQuery = FileNameQuery.extend({
  base: z.string().optional().describe("The id of the version that this replaces, or `none`. Any other is kept: 409."),
});
