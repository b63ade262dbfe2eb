import { mutate } from "swr";
import type { Project, ProjectChanges } from "../../protocol/projects.ts";
import { api, hasStatus } from "../api.ts";
import { refreshChats } from "../chat-list.ts";
import { type Remote, useRemote } from "../use-remote.ts";
import { PROJECTS_URL } from "./project-list.ts";

const REFRESH_MS = 5000;

export const projectUrl = (id: string): string => `${PROJECTS_URL}/${encodeURIComponent(id)}`;

/** For what is gone, whoever deleted it. */
export function nullIfGone(error: unknown): null {
  if (hasStatus(error, 404)) return null;
  throw error;
}

/** Its value is `null` if there is no such project. */
export const useProject = (id: string): Remote<Project | null> =>
  useRemote(projectUrl(id), {
    fetcher: (url: string) => api<Project>(url).catch(nullIfGone),
    refreshInterval: REFRESH_MS,
  });

async function show(id: string, project: Project | null): Promise<void> {
  await Promise.all([mutate(projectUrl(id), project, { revalidate: false }), mutate(PROJECTS_URL)]);
}

export async function createProject(name: string): Promise<Project> {
  const project = await api<Project>(PROJECTS_URL, { body: { name } });
  await show(project.id, project);
  return project;
}

export async function changeProject(id: string, body: ProjectChanges): Promise<void> {
  await show(id, await api<Project>(projectUrl(id), { method: "PATCH", body }));
}

export async function deleteProject(id: string): Promise<void> {
  await api(projectUrl(id), { method: "DELETE" }).catch(nullIfGone);
  await Promise.all([show(id, null), refreshChats()]);
}
