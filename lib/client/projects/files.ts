import { mutate } from "swr";
import type { ProjectFile, ProjectFiles } from "../../protocol/projects.ts";
import { api } from "../api.ts";
import { type Remote, useRemote } from "../use-remote.ts";
import { nullIfGone, projectUrl } from "./project.ts";

export const filesUrl = (projectId: string): string => `${projectUrl(projectId)}/files`;

export function useProjectFiles(projectId: string): Remote<ProjectFiles> {
  // SWR sets its timer anew when this function is new, so a file that has just arrived shortens a long wait.
  return useRemote<ProjectFiles>(filesUrl(projectId), {
    refreshInterval: (list) => (list?.catchingUp ? 1000 : 10_000),
  });
}

/** In place of the file that had its name. Reading the whole list again for each of hundreds would be slow. */
export async function showFile(projectId: string, file: ProjectFile): Promise<void> {
  const withFile = (list?: ProjectFiles): ProjectFiles | undefined =>
    list && { files: [...list.files.filter(({ name }) => name !== file.name), file], catchingUp: true };
  await mutate(filesUrl(projectId), withFile, { revalidate: false });
}

export async function removeFile(projectId: string, fileId: string): Promise<void> {
  await api(`${filesUrl(projectId)}/${fileId}`, { method: "DELETE" }).catch(nullIfGone);
  await mutate(filesUrl(projectId));
}
