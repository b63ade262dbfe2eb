// An import adds the projects and files that the person lacks, and replaces nothing.
import { randomUUID } from "node:crypto";
import { and, eq } from "drizzle-orm";
import { providerHere } from "../../chats/export/provider-marks.ts";
import type { ImportedChat, LeaveOut } from "../../chats/import/imported-chat.ts";
import { has } from "../../chats/import/other-files.ts";
import type { Database } from "../../db/database.ts";
import { findImportedProject } from "../../db/project-rows.ts";
import { files } from "../../db/schema/files.ts";
import { importedFile } from "../../files/exported-file.ts";
import { bytesOf, findFiles } from "../../files/file-rows.ts";
import type { EventBody } from "../../log/events.ts";
import type { ImportReport } from "../../protocol/chats.ts";
import { isRefusal } from "../../protocol/errors.ts";
import type { ProviderAddress } from "../../protocol/providers.ts";
import { addFile } from "../project-files.ts";
import { createProject } from "../projects.ts";
import { ExportedProject, ExportedProjectFile } from "./format.ts";

const LEFT_OUT = {
  unreadable: "Projects and project files that could not be read, or for which there is no room",
  differs: "Project files of which you have another version here",
  provider: "Providers that are not connected here; those projects need a model chosen",
};

/** One import's view of projects. An export has them first, then their files, and then the chats. */
export type ProjectImport = {
  /** Does nothing, and says so, for an item that is no project and no file of one. */
  take(item: unknown, leaveOut: LeaveOut): Promise<boolean>;
  /** The chat, with the ids that its project and the files that it cites have here. */
  place(chat: ImportedChat): Promise<ImportedChat>;
};

type Needs = { database: Database; userId: string; providers: ProviderAddress[] };

export function importProjects({ database, userId, providers }: Needs, report: ImportReport): ProjectImport {
  const { orm } = database;
  /** By the export's ids. */
  const fileIds = new Map<string, string>();

  async function takeProject(project: ExportedProject, added: { projects: number }, leaveOut: LeaveOut): Promise<void> {
    const { id, name, instructions, options, providerMark } = project;
    if (await findImportedProject(orm, userId, id)) return;
    const { provider, isAbsent } = providerHere(options.provider, providerMark, providers);
    await createProject(orm, userId, { name, instructions, ...options, provider }, id);
    added.projects++;
    if (isAbsent) leaveOut(LEFT_OUT.provider);
  }

  async function takeFile(exported: ExportedProjectFile, added: { files: number }, leaveOut: LeaveOut): Promise<void> {
    // What is left of it is stored as it is, so the export's id of a project must not be among that.
    const { type: _, projectId: exportedId, ...content } = exported;
    const projectId = await findImportedProject(orm, userId, exportedId);
    if (!projectId) return leaveOut(LEFT_OUT.unreadable);
    const file = await importedFile(content);
    const [here] = await findFiles(orm, and(eq(files.projectId, projectId), eq(files.name, file.name)));
    if (here && !(here.size === file.size && (await bytesOf(orm, here)).equals(file.data)))
      return leaveOut(LEFT_OUT.differs);
    const { id } = here ?? (await addFile(database, { userId, projectId }, { ...file, id: randomUUID() }));
    fileIds.set(exported.id, id);
    if (!here) added.files++;
  }

  function withIdsHere<Event extends EventBody>(event: Event): Event {
    if (event.type === "child.event") return { ...event, event: withIdsHere(event.event) };
    if (event.type !== "call.ended" || !event.sources) return event;
    const sources = event.sources.map((source) => ({
      ...source,
      fileId: fileIds.get(source.fileId ?? "") ?? source.fileId,
    }));
    return { ...event, sources };
  }

  return {
    async take(item, leaveOut) {
      if (!has(item, "type") || (item.type !== "project" && item.type !== "project-file")) return false;
      report.projects ??= { projects: 0, files: 0 };
      const read = ExportedProject.or(ExportedProjectFile).safeParse(item).data;
      try {
        if (read?.type === "project") await takeProject(read, report.projects, leaveOut);
        else if (read) await takeFile(read, report.projects, leaveOut);
        else leaveOut(LEFT_OUT.unreadable);
      } catch (error) {
        // A full disk ends the import, since nothing after this could be stored either.
        if (!isRefusal(error) || error.code === "unavailable") throw error;
        leaveOut(LEFT_OUT.unreadable);
      }
      return true;
    },

    async place(chat) {
      const exportedId = chat.row.projectId;
      const projectId = exportedId && (await findImportedProject(orm, userId, exportedId));
      const runs = chat.runs.map((run) => ({ ...run, events: run.events.map(withIdsHere) }));
      return { ...chat, row: { ...chat.row, projectId }, runs };
    },
  };
}
