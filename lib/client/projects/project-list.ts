// Apart from what changes projects, since every page loads this.
import type { SWRConfiguration } from "swr";
import type { ProjectList } from "../../protocol/projects.ts";
import { type Remote, useRemote } from "../use-remote.ts";

export const PROJECTS_URL = "/api/projects";

export const useProjects = (options?: SWRConfiguration<ProjectList>): Remote<ProjectList> =>
  useRemote(PROJECTS_URL, options);
