// Projects, their files and the search of those. Times are milliseconds since 1970.
import { z } from "zod";
import { ChatOptions, OptionChanges } from "./chat-options.ts";
import { FileReply } from "./chat-replies.ts";
import { Id } from "./ids.ts";
import { PROJECT_LIMITS } from "./project-limits.ts";

const text = z.string();
const time = z.number().describe("Milliseconds since 1970.");

/** A project's instructions reach its chats by themselves, and an approval is given in one chat. */
const NOT_HANDED_ON = { instructions: true, allowedTools: true } as const;

export const ProjectOptions = ChatOptions.omit(NOT_HANDED_ON);
export type ProjectOptions = z.infer<typeof ProjectOptions>;

export const NewProject = z.strictObject({
  name: text.trim().min(1).max(PROJECT_LIMITS.name),
  instructions: OptionChanges.shape.instructions,
  ...OptionChanges.omit(NOT_HANDED_ON).shape,
});
export type NewProject = z.infer<typeof NewProject>;

/** A field that is absent stays as it is, and `null` clears one. */
export const ProjectChanges = NewProject.partial();
export type ProjectChanges = z.infer<typeof ProjectChanges>;

export const ProjectSummary = z.object({
  id: text,
  name: text,
  options: ProjectOptions.describe("The model and options that its chats begin with."),
  createdAt: time,
  updatedAt: time,
});
export type ProjectSummary = z.infer<typeof ProjectSummary>;

export const Project = ProjectSummary.extend({ instructions: text.optional() });
export type Project = z.infer<typeof Project>;

export const ProjectList = z.object({ projects: z.array(ProjectSummary).describe("All of them, by name.") });
export type ProjectList = z.infer<typeof ProjectList>;

export const ProjectFile = FileReply.extend({
  addedAt: time,
  state: z
    .enum(["indexing", "searchable", "unsearchable"])
    .describe("Tools can read a file in any of these states. `reason` says why one is unsearchable."),
  reason: text.optional(),
});
export type ProjectFile = z.infer<typeof ProjectFile>;

const catchingUp = z.boolean().describe("The index does not have all of the latest changes yet.");

export const ProjectFiles = z.object({ files: z.array(ProjectFile).describe("All of them, by name."), catchingUp });
export type ProjectFiles = z.infer<typeof ProjectFiles>;

export const FoundPassage = z.object({
  file: text.describe("The file's name."),
  fileId: text,
  page: z.int().optional().describe("The number of its page, slide or sheet."),
  text,
});
export type FoundPassage = z.infer<typeof FoundPassage>;

export const FoundPassages = z.object({ passages: z.array(FoundPassage).describe("Best first."), catchingUp });
export type FoundPassages = z.infer<typeof FoundPassages>;

export const ProjectPath = z.object({ id: Id.describe("The project.") });
export const ProjectFilePath = ProjectPath.extend({ fileId: Id });

export const ProjectFileQuery = z.object({
  name: text.trim().min(1).max(PROJECT_LIMITS.fileName).describe("It may be a path, such as `reports/2024.pdf`."),
});

export const PassageQuery = z.object({
  q: text.max(PROJECT_LIMITS.query).describe("Words, or a whole question. Nothing in it is an operator."),
  limit: z.coerce.number().int().min(1).max(100).default(10),
});
