// Projects in Saywhen's own export. Their files are a list of their own, so that an import holds one at a time.
import { z } from "zod";
import { providerMark } from "../../chats/export/export-format.ts";
import { ExportedFile } from "../../files/exported-file.ts";
import { Id } from "../../protocol/ids.ts";
import { NewProject, ProjectOptions } from "../../protocol/projects.ts";

export const ExportedProject = z.object({
  type: z.literal("project"),
  id: Id,
  name: NewProject.shape.name,
  instructions: NewProject.shape.instructions,
  options: ProjectOptions,
  providerMark,
});
export type ExportedProject = z.infer<typeof ExportedProject>;

export const ExportedProjectFile = z.object({ type: z.literal("project-file"), projectId: Id }).and(ExportedFile);
export type ExportedProjectFile = z.infer<typeof ExportedProjectFile>;
